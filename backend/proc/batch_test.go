package proc

import "testing"

func TestBatchArgumentsStayData(t *testing.T) {
	got, err := batchCommandLine(`C:\my tools\npm.cmd`, []string{"run", "", "a&b", `say "hi" & del x`, "%PATH%", `dir name\`})
	want := `cmd.exe /d /e:on /v:off /s /c ""C:\my tools\npm.cmd" run "" "a&b" "say ""hi"" & del x" "%%cd:~,%PATH%%cd:~,%" "dir name\\""`
	if got != want || err != nil {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
	if _, err := batchCommandLine("a.cmd", []string{"one\ndel x"}); err == nil {
		t.Error("a line break was accepted")
	}
}
