package story

import (
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/secrets/keyringtest"
)

func TestKnownSecretsReachNoAnswerAndNoCard(t *testing.T) {
	const stored, waiting, keyLine = "stored-4f9a1c77", "waiting-90b3d1aa", "bGluZSB0d28gb2YgYSB0ZXN0IGtleQ"
	s := newServerStory(t)
	s.withKeychain()
	s.setSecret("STORED", stored)
	s.setSecret("KEY", "bGluZSBvbmUgb2YgYSB0ZXN0IGtleQ\n"+keyLine)
	s.Env = append(s.Env, "A="+stored, "WAITING_TOKEN="+waiting, "C="+keyLine)
	s.Write("show.sh", "#!/bin/sh\nprintf '%s\\n' \"$A\" \"$WAITING_TOKEN\" \"$C\" | grep --color=always -e 9 -e Z")
	s.Start()
	s.Allow("./show.sh")
	s.propose(serverEntries{"pulled": {"command": "true", "env": apptest.Args{"TOKEN": "${WAITING_TOKEN}"}}})
	s.await("pulled", api.ServerWaiting)
	agent := s.Agent("agent")
	s.says(agent.Run("./show.sh").Stdout, "[secret]\n[secret]\n[secret]")

	card := apptest.Do(s.App, api.CreateCard, api.CreateCardInput{Project: s.Project, Title: "Use " + stored, Body: stored, Labels: []string{stored}})
	s.says(card.ID+" "+card.Title, "use-secret Use [secret]")
	agent.Call("update_card", apptest.Args{"id": card.ID, "body": "Body " + stored, "note": "Note " + stored, "question": "Is it " + waiting + "?"})
	question := apptest.Do(s.App, api.ListQuestions, api.None{})[0]
	apptest.Do(s.App, api.AnswerQuestion, api.AnswerQuestionInput{Project: s.Project, Card: card.ID, Question: question.Question.ID, Answer: "No, " + stored})
	apptest.Do(s.App, api.EditCard, api.EditCardInput{Project: s.Project, Card: card.ID, Note: "Mine " + keyLine, Assignee: new(stored)})
	s.says(s.Read(card.Path), "Body [secret]", "Is it [secret]?", "No, [secret]")
	s.says(apptest.Do(s.App, api.GetCard, api.CardRef{Project: s.Project, Card: card.ID}).Timeline, "Note [secret]", "Mine [secret]")
	s.Stop()
	s.nowhere(stored, waiting, keyLine)
}

func TestSecretsAreMaskedOnceALateKeychainIsUp(t *testing.T) {
	const token = "stored-4f9a1c77"
	s := newServerStory(t)
	late, reveal := keyringtest.Unreachable(t, s.withKeychain())
	s.setSecret("STORED", token)
	s.Env = append(append(s.Env, late...), "A="+token)
	s.propose(serverEntries{"stored": scriptedEntry("", "${STORED}")})
	s.Write("show.sh", "#!/bin/sh\necho \"$A\"")
	s.Start()
	s.Allow("./show.sh")
	s.Trust()
	s.await("stored", api.ServerFailed)
	agent := s.Agent("agent")

	reveal()
	s.says(agent.Run("./show.sh").Stdout, "[secret]")
	s.await("stored", api.ServerConnected)
	s.nowhere(token)
}

func TestWordsAndChoicesAreNotMasked(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.says(s.setSecret("PGPASSWORD", "postgres"), "{0 ", "not masked in output")
	s.setSecret("region", "eu-west-1")
	s.setSecret("stage", "production")
	s.Write(".vscode/mcp.json", apptest.Args{
		"inputs":  []apptest.Args{{"id": "region", "options": []string{"eu-west-1"}}, {"id": "stage", "options": []string{"production"}}},
		"servers": serverEntries{"db": scriptedEntry("", "${PGPASSWORD} ${input:region} ${input:stage}")}})
	s.Start()
	s.Trust()
	s.says(s.try("db", "where"), "postgres eu-west-1 production")
	for _, secret := range apptest.Do(s.App, api.ListSecrets, s.Ref()) {
		if secret.Weak != (secret.Name == "PGPASSWORD") {
			t.Errorf("%+v", secret)
		}
	}
}
