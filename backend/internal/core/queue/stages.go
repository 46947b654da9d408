package queue

import (
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/workspace"
)

// Stages gives, by key, the stage of each of a project's cards that has one.
func (all *Queues) Stages(project *workspace.Project) (map[string]api.CardStage, error) {
	q, err := all.of(project)
	if err != nil {
		return nil, err
	}
	stages := map[string]api.CardStage{}
	for _, stage := range q.stagesOf(q.allJobs(), q.board.Positions(true)) {
		stages[stage.Card] = stage
	}
	return stages, nil
}

// StageOf gives one card's stage, which is empty if it has none.
func (all *Queues) StageOf(project *workspace.Project, key string) api.Stage {
	stages, _ := all.Stages(project) // A project that has closed has no stages.
	return stages[key].Stage
}

// stagesOf gives the cards that have a stage: first those with a job, in its order, and then the others, in the board's.
func (q *queue) stagesOf(jobs []job, positions []kanban.Position) (stages []api.CardStage) {
	cards := byKey(positions)
	places := 0
	for _, j := range jobs {
		card, present := cards[strings.ToLower(j.Card)]
		if !present {
			card = kanban.Position{Key: j.Card}
		}
		delete(cards, strings.ToLower(j.Card))
		stage := q.stageOf(j, card)
		if !present {
			stage.Stage, stage.Reason = api.StageBlocked, "The card is not on the board."
		}
		if stage.Stage == api.StageQueued {
			places++
			stage.Place = places
		}
		stages = append(stages, stage)
	}
	for _, card := range positions {
		if _, jobless := cards[strings.ToLower(card.Key)]; !jobless {
			continue
		}
		if stage := q.stageOf(job{}, card); stage.Stage != "" {
			stages = append(stages, stage)
		}
	}
	return stages
}

var stepStages = map[step]api.Stage{
	stepWaiting: api.StageQueued, stepPrompting: api.StageWorking, stepWorking: api.StageWorking, stepAsking: api.StageWorking,
	stepChecking: api.StageChecking, stepReview: api.StageInReview, stepLanding: api.StageLanding,
	stepStuck: api.StageStuck, stepPaused: api.StagePaused,
}

func (q *queue) stageOf(j job, card kanban.Position) api.CardStage {
	stage := api.CardStage{
		Project: q.project.Root, Card: card.Key, Title: card.Title, Stage: stepStages[j.Step], WaitsFor: card.WaitsFor,
		Returns: j.Returns, Reason: j.Reason, RunID: j.RunID, Since: j.Since,
	}
	if j.Order != nil {
		stage.Queued, stage.Agent, stage.Land = true, j.Order.Agent, j.Order.Land
	}
	landing, _ := q.Landings.Of(q.project, card.Key)
	if landing.ID == j.EarlierLanding {
		landing = api.Landing{}
	}
	// A landed card's worktree is removed, and until then says whether it holds new work.
	tree := q.Worktrees.Index.Of(q.project, card.Key)
	landed := tree.Merged || tree.Dir == "" && card.Done && landing.State == api.LandingLanded
	switch {
	case landing.State.UnderWay() || landing.State == api.LandingProposed:
		stage.Stage, stage.InLanding, stage.Reason, stage.RunID = api.StageLanding, true, "", ""
	case landing.State == api.LandingStuck:
		stage.Stage, stage.InLanding = api.StageStuck, true
		if failure := landing.Failure; failure != nil {
			stage.Reason, stage.RunID = failure.Reason, failure.RunID
		}
	case landed && (j.Step == "" || landing.State == api.LandingLanded):
		stage.Stage = api.StageLanded
	case j.Step == "" && card.InReview:
		stage.Stage = api.StageInReview
	case (j.Step == "" || j.Step == stepWaiting) && len(card.WaitsFor) > 0:
		stage.Stage = api.StageBlocked
	}
	return stage
}

func needsOwner(stage api.CardStage) bool {
	return stage.Stage == api.StageInReview || stage.Stage == api.StageStuck || stage.Stage == api.StagePaused
}

// waitingWork gives the cards of all projects that wait for the owner, except stuck landings, which have a list of their own.
func (all *Queues) waitingWork() (waiting []api.CardStage) {
	for _, project := range all.Projects.Projects() {
		if q, err := all.of(project); err == nil {
			waiting = append(waiting, q.stagesOf(q.allJobs(), q.board.Positions(false))...)
		}
	}
	return slices.DeleteFunc(waiting, func(stage api.CardStage) bool { return !needsOwner(stage) || stage.InLanding })
}

// announce tells the owner of each card that has come to need them since the last call,
// whose answer it takes as before. What is there at the first call is no news.
func (q *queue) announce(stages []api.CardStage, before map[string]api.Stage) map[string]api.Stage {
	now := map[string]api.Stage{}
	for _, stage := range stages {
		now[stage.Card] = stage.Stage
		if before != nil && before[stage.Card] != stage.Stage && needsOwner(stage) {
			q.Bus.Publish(api.Event{Type: api.EventWork, Project: stage.Project, Work: &stage})
		}
	}
	return now
}
