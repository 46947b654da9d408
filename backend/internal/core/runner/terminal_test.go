package runner

import (
	"testing"

	"runboard/backend/events"
	"runboard/backend/secrets"
)

func TestATerminalHearsWhatItsRunWaitsFor(t *testing.T) {
	terminal := NewTerminal(false)
	r := New(Parts{Bus: &events.Bus{}, Masker: secrets.NewMasker()})
	release := r.hold(&Run{runner: r, Spec: Spec{Terminals: []*Terminal{terminal}}}, "a host")
	held := terminal.Read()
	release()
	<-held.Changed
	if after := terminal.Read(); held.WaitsFor != "a host" || after.WaitsFor != "" {
		t.Errorf("it waited for %q, and then for %q", held.WaitsFor, after.WaitsFor)
	}
}

func TestATerminalWithNoReaderKeepsTheNewestAndCountsTheRest(t *testing.T) {
	const pieces, size = 10, 1 << 20
	terminal := NewTerminal(false)
	terminal.Attach(false)
	for i := range pieces {
		data := make([]byte, size)
		data[0] = byte(i)
		terminal.write(t.Context(), Chunk{Data: data})
	}
	got := terminal.Read()
	kept := len(got.Chunks)
	if got.Dropped == 0 || got.Dropped+int64(kept*size) != pieces*size || got.Chunks[kept-1].Data[0] != pieces-1 {
		t.Errorf("it kept %d pieces and dropped %d bytes", kept, got.Dropped)
	}
}
