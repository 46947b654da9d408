package hooks

import (
	"cmp"
	"strings"

	"runboard/backend/api"
)

// activities say what each hook event shows of an agent. Gemini CLI has names of its own for some.
var activities = map[string]api.AgentActivity{
	"SessionStart":       api.ActivityOpened,
	"UserPromptSubmit":   api.ActivityTurnBegan,
	"BeforeAgent":        api.ActivityTurnBegan,
	"PreToolUse":         api.ActivityWorking,
	"BeforeTool":         api.ActivityWorking,
	"PostToolUse":        api.ActivityWorking,
	"PostToolUseFailure": api.ActivityWorking,
	"AfterTool":          api.ActivityWorking,
	"PermissionRequest":  api.ActivityAsking,
	"Stop":               api.ActivityTurnEnded,
	"StopFailure":        api.ActivityTurnEnded,
	"AfterAgent":         api.ActivityTurnEnded,
	"Interrupt":          api.ActivityInterrupted,
	"SessionEnd":         api.ActivityClosed,
}

// notifications are read in the same way. Claude Code ends an interrupted turn with no event, and only its idle notice shows that.
var notifications = map[string]api.AgentActivity{
	"permission_prompt":  api.ActivityAsking,
	"elicitation_dialog": api.ActivityAsking,
	"ToolPermission":     api.ActivityAsking,
	"idle_prompt":        api.ActivityTurnEnded,
}

func reportOf(agent string, e event) (report api.AgentReport, worthTelling bool) {
	report = api.AgentReport{Agent: agent, Session: e.Session, Activity: activities[e.Name]}
	switch {
	case e.Name == "Notification":
		report.Activity = notifications[e.Notification]
	case e.Interrupted:
		report.Activity = api.ActivityTurnEnded
	case strings.HasSuffix(e.Tool, "update_card") && (e.Name == "PostToolUse" || e.Name == "AfterTool"):
		if claim, claims := e.Input["claim"].(string); claims {
			report.Card, report.Claim = e.text("id"), claim
		}
	}
	if report.Activity == api.ActivityAsking {
		subject := cmp.Or(e.text("file_path"), e.text("url"), e.text("description"))
		report.Asks = cmp.Or(strings.TrimSpace(e.Tool+" "+subject), e.Message)
	}
	return report, report.Activity != "" && e.Session != ""
}
