package workspace

// SectionOf finds the Section of that type in an open project.
func SectionOf[T Section](p *Project) (found T, ok bool) {
	for _, section := range p.sections {
		if found, ok = section.(T); ok {
			break
		}
	}
	return found, ok
}
