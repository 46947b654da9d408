package runlog

import (
	"bytes"
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

const (
	liveLineLength = 300
	// All output is scanned up to scanBurst bytes plus scanRate a second; a flood beyond that is sampled.
	scanBurst = 4 << 20
	scanRate  = 16 << 20
)

var (
	localHints      = [][]byte{[]byte("localhost"), []byte("127."), []byte("0.0.0.0"), []byte("::1]"), []byte("::]")}
	progressPattern = lazyregexp.New(`^\[ *(\d{1,9}) */ *(\d{1,9})\]$`)
	addressPattern  = lazyregexp.New("^https?://[^\\s\"'`<>(),;|\\x00-\\x1f\\x{80}-\\x{10ffff}]+")
)

// scanner reads api.Live out of the output.
type scanner struct {
	live api.Live
	// seen is the end of the last scan; the next begins at resume, the start of the line that was unfinished.
	seen, resume int64
	spent        int64
	began        time.Time
	addressFinal bool
	// wholeLine is shown again if the unfinished line turns out to be a chart or blank.
	wholeLine string
}

func (s *scanner) scanIfAffordable(recent window) {
	if s.began.IsZero() {
		s.began = time.Now()
	}
	if s.spent < scanBurst+int64(time.Since(s.began).Seconds()*scanRate) {
		s.scan(recent)
	}
}

func (s *scanner) scan(recent window) api.Live {
	if s.seen == recent.end() {
		return s.live
	}
	data := recent.from(max(s.resume, recent.start))
	s.spent += int64(len(data))
	s.seen = recent.end()
	unfinished := bytes.LastIndexByte(data, '\n') + 1
	s.resume = s.seen - int64(min(len(data)-unfinished, recentSize))

	s.wholeLine = cmp.Or(lastLine(data[:unfinished]), s.wholeLine)
	s.live.Line = cmp.Or(lastLine(wholeRunes(data[unfinished:])), s.wholeLine)
	if progress := lastProgress(data); progress != nil {
		s.live.Progress = progress
	}
	if chart := lastChart(data); chart != nil {
		s.live.Chart = chart
	}
	if !s.addressFinal {
		if address, final := firstAddress(data); address != "" {
			s.live.Address, s.addressFinal = address, final
		}
	}
	return s.live
}

// lastLine passes over charts, which are not for reading.
func lastLine(data []byte) string {
	for tries := 0; tries < 100 && len(data) > 0; tries++ {
		data = bytes.TrimRight(data, " \t\r\n")
		start := bytes.LastIndexByte(data, '\n') + 1
		line := data[start:]
		data = data[:start]
		if parseChart(line) != nil {
			continue
		}
		if text := bytes.TrimSpace(plainLine(fromWholeRune(line[max(0, len(line)-8<<10):]))); len(text) > 0 {
			return around(string(text), 0, liveLineLength)
		}
	}
	return ""
}

func lastProgress(data []byte) *api.Progress {
	for bytes.IndexByte(data, ']') >= 0 {
		end := bytes.LastIndexByte(data, ']')
		candidate := data[max(0, end-24) : end+1]
		data = data[:end]
		if end == 0 || data[end-1] < '0' || data[end-1] > '9' {
			continue
		}
		candidate = candidate[max(0, bytes.LastIndexByte(candidate, '[')):]
		if bytes.IndexByte(candidate, '/') < 0 {
			continue
		}
		if match := progressPattern.FindSubmatch(candidate); match != nil {
			done, _ := strconv.Atoi(string(match[1]))
			total, _ := strconv.Atoi(string(match[2]))
			if total > 0 && done <= total {
				return &api.Progress{Done: done, Total: total}
			}
		}
	}
	return nil
}

var chartWord = []byte(`"chart"`)

func lastChart(data []byte) *api.Chart {
	for tries := 0; tries < 100 && bytes.Contains(data, chartWord); tries++ {
		start := bytes.LastIndexByte(data[:bytes.LastIndex(data, chartWord)], '\n') + 1
		line, _, _ := bytes.Cut(data[start:], []byte{'\n'})
		if chart := parseChart(line); chart != nil {
			return chart
		}
		data = data[:start]
	}
	return nil
}

func parseChart(line []byte) *api.Chart {
	if !bytes.Contains(line, chartWord) {
		return nil
	}
	var chart struct {
		Kind   string       `json:"kind"`
		Mark   string       `json:"mark"`
		Series []api.Series `json:"series"`
	}
	if api.Unmarshal(plainLine(line), &chart) != nil || chart.Kind != "chart" || chart.Series == nil {
		return nil
	}
	if chart.Mark != "bar" {
		chart.Mark = "line"
	}
	for i, series := range chart.Series {
		chart.Series[i].Points = slices.DeleteFunc(series.Points, func(point []float64) bool { return len(point) != 2 })
	}
	return &api.Chart{Mark: chart.Mark, Series: chart.Series}
}

// firstAddress is not final while the rest of the address may be still to come.
func firstAddress(data []byte) (address string, final bool) {
	if !slices.ContainsFunc(localHints, func(hint []byte) bool { return bytes.Contains(data, hint) }) {
		return "", false
	}
	for tries := 0; tries < 500; tries++ {
		at := bytes.Index(data, []byte("http"))
		if at < 0 {
			break
		}
		line, _, ended := bytes.Cut(data[at:min(len(data), at+512)], []byte{'\n'})
		data = data[at+1:]
		text := ansi.Strip(validText(line)) // dev servers colour the port
		found := addressPattern.FindString(text)
		if address := localAddress(strings.TrimRight(found, ".:!")); address != "" {
			return address, ended || len(found) < len(text)
		}
	}
	return "", false
}

// localAddress is text as a browser can open it, or empty if it is not on this machine.
func localAddress(text string) string {
	address, err := url.Parse(text)
	if err != nil {
		address, err = url.Parse(strings.TrimRight(text, "]"))
	}
	if err != nil || address.User != nil {
		return ""
	}
	host := address.Hostname()
	ip, _ := netip.ParseAddr(host)
	switch {
	case ip.IsUnspecified():
		address.Host = strings.TrimSuffix("localhost:"+address.Port(), ":")
	case !ip.IsLoopback() && host != "localhost" && !strings.HasSuffix(host, ".localhost"):
		return ""
	}
	return address.String()
}
