package soak

import (
	"database/sql"
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// audit holds the quiet app to its promises, and stops it.
func (s *soak) audit() {
	runs := map[string]api.Run{}
	statuses, inside := map[api.RunStatus]int{}, 0
	for _, run := range s.Runs() {
		runs[run.RunID] = run
		statuses[run.Status]++
		if run.Sandbox == api.ConfinedInside {
			inside++
		}
	}
	if s.confined != (inside > len(runs)/2) {
		s.T.Errorf("%d of %d runs were confined", inside, len(runs))
	}
	s.auditRuns(runs)
	s.auditDecisions(runs)
	s.auditRulesAndCards()
	if left := s.processes(s.PID()); len(left) > 0 {
		s.T.Errorf("no run is open, yet these run: %+v", left)
	}
	if s.Exists("../overlaps") {
		s.T.Error("two instances of the service ran at once")
	}
	for _, w := range s.workers {
		_ = w.agent.Close()
	}
	s.Stop()
	s.auditFiles()
	s.auditDatabase()
	s.T.Logf("seed %d, %d clients, %s: %d calls answered; %d kills cut %d calls and left %d processes for the next start; %d decisions; runs: %v",
		s.seed, s.clients, time.Since(s.began).Round(time.Second), s.answered.Load(), s.life.Load()/2, s.unanswered.Load(), s.leftByKills,
		len(s.promises.rulings), statuses)
}

func (s *soak) auditRuns(runs map[string]api.Run) {
	for id, told := range s.promises.runs {
		run, ran := runs[id]
		if !ran {
			run = apptest.Do(s.App, api.GetRun, api.RunRef{RunID: id}) // A request that ended without a run.
		}
		if run.Status.Open() || !told.Status.Open() && (run.Status != told.Status || !reflect.DeepEqual(run.ExitCode, told.ExitCode)) {
			s.T.Errorf("a caller was told %+v, and the record is %+v", told, run)
		}
	}
}

func (s *soak) auditDecisions(runs map[string]api.Run) {
	recorded := map[string][]api.Ruling{}
	for _, entry := range apptest.Do(s.App, api.ListHistory, api.HistoryInput{Limit: 1_000_000}) {
		recorded[entry.RunID] = append(recorded[entry.RunID], entry.Ruling)
	}
	for id, ruling := range s.promises.rulings {
		if !slices.Equal(recorded[id], []api.Ruling{ruling}) {
			s.T.Errorf("run %s was answered %s, and the history says %v", id, ruling, recorded[id])
		}
	}
	times := map[string]int{}
	for _, token := range strings.Fields(s.Read("../marks")) {
		times[token]++
	}
	for token, id := range s.promises.marks {
		run, ran := runs[id]
		granted := s.promises.rulings[id] == api.RulingOnce
		if ran != granted || times[token] > 1 || times[token] == 1 && !granted || times[token] == 0 && run.Passed() {
			s.T.Errorf("%s was answered %s and ran %d times; its record: %+v", token, s.promises.rulings[id], times[token], run)
		}
	}
}

func (s *soak) auditRulesAndCards() {
	inForce := map[string]bool{}
	for _, entry := range apptest.Do(s.App, api.ListRules, s.Ref()).Rules {
		inForce[entry.Rule.Pattern] = entry.State != api.RuleWaiting
	}
	for pattern, want := range s.promises.rules {
		if inForce[pattern] != want {
			s.T.Errorf("the rule %q: in force should be %v", pattern, want)
		}
	}
	for id, body := range s.promises.cards {
		if got := apptest.Do(s.App, api.GetCard, api.CardRef{Project: s.Project, Card: id}).Body; strings.TrimSpace(got) != body {
			s.T.Errorf("card %s is not as it was last saved: %.200q", id, got)
		}
	}
	if review := apptest.Do(s.App, api.GetReview, api.ReviewInput{Project: s.Project, Reread: true}); len(review.Changes)+len(review.Problems) > 0 {
		s.T.Errorf("only the app wrote the files, yet: %+v", review)
	}
}

func (s *soak) auditFiles() {
	whole := map[string]func(string) bool{
		".sh":   func(string) bool { return true },
		".md":   func(text string) bool { return strings.HasPrefix(text, "---\n") && strings.Contains(text, bodyEnd) },
		".json": func(text string) bool { return json.Valid([]byte(text)) },
		".jsonl": func(text string) bool {
			return !slices.ContainsFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return !json.Valid([]byte(line)) })
		},
	}
	apptest.Must(s.T, filepath.WalkDir(s.Project, func(path string, entry fs.DirEntry, err error) error {
		switch isWhole := whole[filepath.Ext(path)]; {
		case err != nil:
			return err
		case entry.Name() == ".git":
			return filepath.SkipDir
		case entry.IsDir():
		case isWhole == nil:
			s.T.Errorf("%s is litter: the project should hold only %v files", path, slices.Sorted(maps.Keys(whole)))
		case !isWhole(s.Read(path)):
			s.T.Errorf("%s is half-written: %.200q", path, s.Read(path))
		}
		return nil
	}))
}

func (s *soak) auditDatabase() {
	db, err := sql.Open("sqlite", filepath.Join(s.Data, "runboard.db"))
	apptest.Must(s.T, err)
	defer db.Close()
	var verdict string
	apptest.Must(s.T, db.QueryRow("PRAGMA integrity_check").Scan(&verdict))
	if setAside, _ := filepath.Glob(filepath.Join(s.Data, "damaged-*")); verdict != "ok" || len(setAside) > 0 {
		s.T.Errorf("the database: %s; set aside: %v", verdict, setAside)
	}
	for line := range strings.Lines(s.Read(filepath.Join(s.Data, "runboard.log"))) {
		if strings.Contains(line, "panic") {
			s.T.Error(line)
		}
	}
}
