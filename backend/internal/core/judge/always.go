package judge

import (
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
)

// policyFor gives what is in force for a call, with the grants of the card that it names. If there
// is no such card, it gives an error together with what is in force for the project.
func (j *Judge) policyFor(project *workspace.Project, call Call) (*workspace.Policy, error) {
	// Reading the card comes first, because that is also when the board notices that it is done.
	card, err := j.cardValues(project, call)
	if card == nil || err != nil {
		return project.Policy(), err
	}
	return project.Policy().ForCard(card.ID), nil
}

// keep saves the rules of an "Always", and the line itself if isCovered finds that they are not
// enough, so that the line never asks again.
func (j *Judge) keep(project *workspace.Project, by api.Actor, call Call, answer api.AnswerInput, always workspace.Always, isCovered func(*workspace.Policy) bool) (string, error) {
	if answer.ForCard {
		card, err := j.cardValues(project, call)
		if err != nil {
			return "", err
		}
		if card == nil || answer.Everywhere {
			return "", api.Errorf(api.CodeInvalid, "A grant can end with a card only if the request is for one, and it is not kept for all projects.")
		}
		always.Card = card.ID
	}
	var saved []string
	if len(answer.Rules) > 0 {
		said, err := project.SaveAnswer(by.String(), always, answer)
		if err != nil {
			return "", err
		}
		saved = append(saved, said)
	}
	if !isCovered(project.Policy().ForCard(always.Card)) {
		said, err := project.Remember(by.String(), always)
		if err != nil {
			return "", err
		}
		saved = append(saved, said)
	}
	return strings.Join(saved, " "), nil
}

// coversNothing makes keep remember the line, for a question that no rule can answer.
func coversNothing(*workspace.Policy) bool { return false }
