package api

import "time"

// Operations on the allowlist.
var (
	ListRules  = query[ProjectRef, RuleList]("rules.list", TopicRules, TopicTrust, TopicRequests, TopicRuns)
	SaveRule   = command[SaveRuleInput, None]("rules.save")
	DeleteRule = command[RuleRef, None]("rules.delete")
	// CheckCommand judges a line and runs nothing.
	CheckCommand = query[CheckInput, Verdict]("rules.check", TopicSandbox, TopicRules, TopicTrust)
)

// Decision is what a rule says of the commands it matches.
type Decision string

// The decisions.
const (
	DecisionAllow Decision = "allow"
	DecisionAsk   Decision = "ask"
	DecisionDeny  Decision = "deny"
)

// Rule is an entry of the allowlist, with its defaults filled in.
type Rule struct {
	Pattern  string   `json:"pattern"`
	Decision Decision `json:"decision"`
	Exact    bool     `json:"exact,omitzero"`
	Writes   bool     `json:"writes,omitzero"`
	// Once is "permanent": false in the file: the rule covers one run and is then removed.
	Once bool `json:"once,omitzero"`
	// Outside lets the command leave the sandbox.
	Outside bool `json:"outside,omitzero"`
}

// RuleScope is where a rule is kept.
type RuleScope string

// The scopes.
const (
	// ScopeProject is the allowlist file.
	ScopeProject RuleScope = "project"
	// ScopePrivate is the database: "only for me".
	ScopePrivate RuleScope = "private"
	// ScopeLine is a whole line remembered in the database, because no rule could cover it.
	ScopeLine RuleScope = "line"
	// ScopeGlobal is the database, for all of the owner's projects.
	ScopeGlobal RuleScope = "global"
	// ScopeCard is the database, for the calls of one card, until that card is done or deleted.
	ScopeCard RuleScope = "card"
)

// RuleState says whether a rule is in force.
type RuleState string

// The states.
const (
	RuleActive RuleState = "active"
	// RuleWaiting came from outside the app and is not accepted.
	RuleWaiting RuleState = "waiting"
	// RuleHeld is a deny or ask rule that left the file, and holds until that is accepted.
	RuleHeld RuleState = "held"
)

// RuleEntry is a rule as the rules screen shows it.
type RuleEntry struct {
	ID    string    `json:"id"`
	Rule  Rule      `json:"rule"`
	Scope RuleScope `json:"scope"`
	State RuleState `json:"state"`
	// Card is the id of the card that the entry is for, and ends with.
	Card string `json:"card,omitzero"`
	// Declined is set for a waiting or held rule whose change the owner has declined.
	Declined bool       `json:"declined,omitzero"`
	Uses     int        `json:"uses"`
	LastUsed *time.Time `json:"last_used,omitzero"`
}

// RuleList is a project's rules.
type RuleList struct {
	Rules     []RuleEntry    `json:"rules"`
	Proposals []RuleProposal `json:"proposals"`
	Problems  []Problem      `json:"problems"`
}

// RuleProposal would cover commands that were allowed once again and again.
type RuleProposal struct {
	Rule    Rule   `json:"rule"`
	Times   int    `json:"times"`
	Example string `json:"example"`
}

// SaveRuleInput adds a rule, or replaces the entry whose id is Replace.
type SaveRuleInput struct {
	Project string `json:"project"`
	Rule    Rule   `json:"rule"`
	Private bool   `json:"private,omitzero"`
	Replace string `json:"replace,omitzero"`
	// Everywhere keeps the rule on this machine, for all projects.
	Everywhere bool `json:"everywhere,omitzero"`
}

// RuleRef names a RuleEntry.
type RuleRef struct {
	Project string `json:"project"`
	ID      string `json:"id"`
}

// CheckInput is a line to judge.
type CheckInput struct {
	Project string `json:"project"`
	Command string `json:"command"`
}

// Outcome is the policy's answer for a line.
type Outcome string

// The outcomes, from best to worst.
const (
	OutcomeRun     Outcome = "run"
	OutcomeAsk     Outcome = "ask"
	OutcomeDeny    Outcome = "deny"
	OutcomeInvalid Outcome = "invalid"
)

// Verdict is an Outcome with its explanation.
type Verdict struct {
	Verdict Outcome `json:"verdict"`
	// Reason names the part and the rule.
	Reason string `json:"reason"`
	// Segments, joined, are the whole line.
	Segments []Segment `json:"segments"`
	// Programs are the ones that the uncovered parts would start.
	Programs []Program `json:"programs"`
	// Offer is what "Always" would save. When it is empty, the very line is remembered.
	Offer []Rule `json:"offer"`
	// Widths are the rules to choose from for each rule of Offer, that rule first.
	Widths []RuleWidth `json:"widths,omitzero"`
	// Private is set when the offer looks like it holds a credential, and stays out of the project.
	Private bool `json:"private,omitzero"`
	// Sandbox says where the line would run.
	Sandbox Confinement `json:"sandbox,omitzero"`
	// Problems are the faults in the allowlist and actions files. Only a check sets them.
	Problems []Problem `json:"problems,omitzero"`
}

// RuleWidth is one way for "Always" to cover a command. To choose it, send its rule in the answer.
type RuleWidth struct {
	// Offer is the index, in the verdict's Offer, of the rule that this one can stand in for.
	Offer int  `json:"offer"`
	Rule  Rule `json:"rule"`
	// Private is set for a rule that is of no use to a team, such as an exact one. It stays out of the project.
	Private bool `json:"private,omitzero"`
}

// Segment is a stretch of a command line, marked if it is uncovered or denied.
type Segment struct {
	Text   string `json:"text"`
	Marked bool   `json:"marked,omitzero"`
}
