package proc

import "os"

type pipe struct{ read, write *os.File }

// sparePipes are opened while one child runs, so that the next starts sooner.
type sparePipes chan pipe

// newSparePipes has room for one child's output and errors.
func newSparePipes() sparePipes { return make(sparePipes, 2) }

func openPipe() (p pipe, err error) {
	p.read, p.write, err = os.Pipe()
	return p, err
}

func (p pipe) close() { _, _ = p.read.Close(), p.write.Close() }

func (s sparePipes) take() (pipe, error) {
	select {
	case p := <-s:
		return p, nil
	default:
		return openPipe()
	}
}

func (s sparePipes) refill() {
	for len(s) < cap(s) {
		p, err := openPipe()
		if err != nil {
			return // The next start reports it.
		}
		select {
		case s <- p:
		default:
			p.close()
		}
	}
}

func (s sparePipes) close() {
	for len(s) > 0 {
		(<-s).close()
	}
}
