// Generated from backend/api by `build/task generate`. Do not edit.

/** ActionKind says what an action does. */
export type ActionKind = "command" | "mcp";

/** Action is a named command, or a call of another server's tool. */
export interface Action {
  name: string;
  kind: ActionKind;
  /** Command is a shell line. With Argv set it is only Argv quoted for display. */
  command: string;
  argv?: string[];
  description: string;
  inputs: Input[];
  toolbar?: boolean;
  shortcut?: string;
  timeout_seconds?: number;
  /** Paths are globs of the files that its proof depends on; none means all. */
  paths?: string[];
  service?: boolean;
  server?: string;
  tool?: string;
  arguments?: Record<string, unknown>;
  /** Unsupported says why the action is shown but cannot run. */
  unsupported?: string;
}

/** InputKind is the type of an action's input. */
export type InputKind = "text" | "number" | "choice" | "color" | "file" | "folder";

/** Input is a value that fills {name} in an action. */
export interface Input {
  name: string;
  kind: InputKind;
  label?: string;
  options?: string[];
  default?: string;
}

/** ActionEntry is an action with what the app knows of it. */
export interface ActionEntry {
  action: Action;
  accepted: boolean;
  /** UsesCard is set when it has a {card.…} placeholder, and so needs a card. */
  uses_card: boolean;
  /** Recent are its last runs, oldest first. */
  recent: RunPoint[];
}

/** RunPoint is a run in an action's plot. */
export interface RunPoint {
  run_id: string;
  duration_ms: number;
  passed: boolean;
}

/** ActionList is a project's actions. */
export interface ActionList {
  actions: ActionEntry[];
  problems: Problem[];
}

/** SaveActionInput adds an action, or replaces the one named Replace. */
export interface SaveActionInput {
  project: string;
  action: Action;
  replace?: string;
}

/** ActionRef names an action. */
export interface ActionRef {
  project: string;
  name: string;
}

/** RunActionInput is a press of an action's button. */
export interface RunActionInput {
  /** Project may also be a worktree of an open project; the run starts there. */
  project: string;
  name: string;
  card?: string;
  inputs?: Record<string, string>;
}

/** Status is the state of the running app. */
export interface Status {
  version: string;
  /** Running is false when a command opened the data itself. */
  running: boolean;
  pid: number;
  window: boolean;
  data_dir: string;
  listen: string;
  /** URL is the exec server's address. It is empty while ListenError is set. */
  url: string;
  listen_error?: string;
  /** MCP counts the other servers, as in "2/3 server(s), 14 tool(s)". */
  mcp: string;
  projects: string[];
  pending: number;
  /** OpenRuns are queued or running, services included. */
  open_runs: Run[];
  clients: Client[];
  notices: Notice[];
}

/** Client is an agent that has called the exec server and still lives. */
export interface Client {
  name: string;
  project?: string;
  last_seen: string;
}

/** Notice is something that the owner should know and can dismiss. */
export interface Notice {
  id: string;
  message: string;
  /** OpenProject is a repository that an agent asked for and that is not open. */
  open_project?: string;
}

/** NoticeRef names a Notice. */
export interface NoticeRef {
  id: string;
}

/** Theme is the colour scheme. */
export type Theme = "system" | "light" | "dark";

/** Settings are the owner's choices for all projects. */
export interface Settings {
  run_timeout_seconds: number;
  /** MaxTimeoutSeconds is the most that a caller may ask for. */
  max_timeout_seconds: number;
  max_runs: number;
  run_output_mib: number;
  total_output_mib: number;
  theme: Theme;
  /** Editor is a command with {file} and {line}; empty picks one found on PATH. */
  editor: string;
  start_at_login: boolean;
}

/** Address is a host and port. */
export interface Address {
  address: string;
}

/** ShowInput optionally names a folder to open first. */
export interface ShowInput {
  project?: string;
  /** Browser asks for a browser address even if there is a window. */
  browser?: boolean;
}

/** Shown says where the owner can see the app. */
export interface Shown {
  window: boolean;
  browser_url?: string;
}

/** QuitInput confirms a Quit. */
export interface QuitInput {
  force?: boolean;
}

/** Token is the exec server's bearer token. */
export interface Token {
  token: string;
}

/** FileLocation is a place that output named. File may be relative to the run's directory. */
export interface FileLocation {
  project: string;
  run_id?: string;
  file: string;
  line?: number;
}

/** BoardFormat is how cards are kept in the project. */
export type BoardFormat = "ikanban" | "speccify" | "backlog";

/** Board is every card of a project, without bodies. */
export interface Board {
  format: BoardFormat;
  columns: Column[];
  /** Cards are sorted by column, then by their order in it. */
  cards: Card[];
  /** Actions appear on every card. */
  actions: string[];
  problems: Problem[];
}

/** Column is a station, with the conditions that are in force for entering it. */
export interface Column {
  name: string;
  limit?: number;
  requires?: string[];
  /** Unlisted is set for a column that exists only because a card names it. */
  unlisted?: boolean;
  /** Done marks the column of finished work, whose old cards are folded away. */
  done?: boolean;
}

/** Card is what the board shows of a card. */
export interface Card {
  /** Key is unique on the board. It equals ID unless two files share that id. */
  key: string;
  id: string;
  title: string;
  column: string;
  /** Path is the card's file, relative to the project. */
  path: string;
  assignee?: string;
  labels?: string[];
  priority?: string;
  /** Actions are the card's own, besides the board's. */
  actions?: string[];
  checklist?: Progress;
  needs_human?: boolean;
  created?: string;
  modified: string;
  read_only?: boolean;
  warnings?: string[];
  /** Entry says how the card came into a column that has conditions. */
  entry?: Entry;
}

/** CardDetail is a whole card. */
export interface CardDetail {
  card: Card;
  body: string;
  /** Revision identifies the file's content. */
  revision: string;
  questions: Question[];
  timeline: TimelineEntry[];
}

/** Question is an entry under a card's Questions heading. */
export interface Question {
  /** ID is "Q1", "Q2" and so on. */
  id: string;
  asked: string;
  text: string;
  open: boolean;
  answer?: string;
}

/** OpenQuestion is a Question as the inbox shows it. */
export interface OpenQuestion {
  project: string;
  card: Card;
  question: Question;
}

/** TimelineKind is a kind of event in a card's life. */
export type TimelineKind = "created" | "edited" | "moved" | "note" | "run";

/** TimelineEntry is a line of a card's history, or a run that named the card. Newest come first. */
export interface TimelineEntry {
  at: string;
  kind: TimelineKind;
  actor: string;
  summary: string;
  run?: Run;
}

/** CardRef names a card by its key or id. */
export interface CardRef {
  project: string;
  card: string;
}

/** SearchInput is a full-text search. */
export interface SearchInput {
  project: string;
  query: string;
}

/** SaveColumnsInput replaces the board's columns and the actions shown on every card. */
export interface SaveColumnsInput {
  project: string;
  columns: Column[];
  actions: string[];
  /** Renamed maps old names to new ones; their cards follow. */
  renamed?: Record<string, string>;
}

/** CreateCardInput makes a card at the end of Column, or of the first column. */
export interface CreateCardInput {
  project: string;
  title: string;
  body?: string;
  column?: string;
  labels?: string[];
  actions?: string[];
}

/** EditCardInput changes the fields that are set. */
export interface EditCardInput {
  project: string;
  card: string;
  revision: string;
  title?: string;
  body?: string;
  assignee?: string;
  labels?: string[];
  actions?: string[];
  /** Note is added to the timeline. */
  note?: string;
}

/** MoveCardInput puts a card before the card whose key is Before, or last. */
export interface MoveCardInput {
  project: string;
  card: string;
  column: string;
  before?: string;
  /** Override moves it past the column's conditions, and is recorded. */
  override?: boolean;
}

/** Move is the outcome of a move. When Moved is false, Reason says why. */
export interface Move {
  moved: boolean;
  reason?: string;
  /** Missing are the required checks that have no fresh pass. */
  missing: Check[];
  /** Full is set when the column is at its limit. */
  full?: boolean;
}

/** Deleted holds what RestoreCard needs. */
export interface Deleted {
  undo: string;
}

/** RestoreInput brings a deleted card back. */
export interface RestoreInput {
  project: string;
  undo: string;
}

/** AnswerQuestionInput writes the owner's answer to a card. */
export interface AnswerQuestionInput {
  project: string;
  card: string;
  question: string;
  answer: string;
}

/** Code is the stable kind of an error. Each door converts it once. */
export type Code = "invalid" | "not_found" | "conflict" | "refused" | "limit" | "unavailable" | "internal";

/** Error carries a code for programs and a sentence for people. */
export interface ErrorBody {
  code: Code;
  message: string;
}

/** EventType says which fields of an Event are set. */
export type EventType = "changed" | "run" | "output" | "request" | "show" | "reload";

/** Topic is a group of queries that go out of date together. */
export type Topic = "status" | "projects" | "rules" | "actions" | "trust" | "requests" | "board" | "checks" | "questions" | "servers" | "guards" | "connections" | "conversations";

/** Event is one item of the ordered stream that keeps every screen current. */
export interface AppEvent {
  type: EventType;
  project?: string;
  topic?: Topic;
  /** Subject narrows a change to one thing, such as a conversation. */
  subject?: string;
  run?: Run;
  output?: Output;
  request?: ParkedRequest;
}

/** Output says that a run's log has grown to Next bytes. A reader that stands at Offset appends Text; any other catches up through runs.log. In a flood Text is empty and Offset equals Next. */
export interface Output {
  run_id: string;
  offset: number;
  next: number;
  text: string;
  live: Live;
}

/** None is the input or output of an operation that has none. */
export type None = Record<string, never>;

/** ProjectRef names an open project. */
export interface ProjectRef {
  project: string;
}

/** Problem is a fault in a file that the app reads. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
  /** Warning is set when the entry loaded all the same. */
  warning?: boolean;
}

/** Project is an open repository or folder. */
export interface Project {
  root: string;
  name: string;
  /** Initialized is false until the project has an allowlist or an actions file. */
  initialized: boolean;
  /** Missing is set when the folder is gone. */
  missing?: boolean;
  /** Changes counts the outside changes that wait for acceptance. */
  changes: number;
  problems: Problem[];
}

/** Setup is what the app offers a project. */
export interface Setup {
  actions: FoundAction[];
  rules: Rule[];
  /** Problems are in the files that were searched for actions. */
  problems: Problem[];
}

/** FoundAction is an action found in a build file. */
export interface FoundAction {
  action: Action;
  /** Source is the file it came from, relative to the project. */
  source: string;
  /** Recommended ones are ticked at first: tests, linters, builds, dev servers. */
  recommended: boolean;
}

/** InitInput is the part of a Setup that the owner chose. */
export interface InitInput {
  project: string;
  actions: Action[];
  rules: Rule[];
}

/** InitResult lists the files written, relative to the project. */
export interface InitResult {
  written: string[];
}

/** FolderInput names a folder; empty means the home folder. */
export interface FolderInput {
  path: string;
  files?: boolean;
}

/** Folder is a listing. */
export interface Folder {
  path: string;
  parent: string;
  entries: FolderEntry[];
}

/** FolderEntry is one name in a Folder. */
export interface FolderEntry {
  name: string;
  path: string;
  dir: boolean;
  repository: boolean;
}

/** Environment describes what runs get from the login shell. It holds no values but PATH. */
export interface Environment {
  shell: string;
  captured_at: string;
  /** Error says why the app's own environment is used instead. */
  error?: string;
  path: string[];
  programs: Program[];
}

/** Program is a name that rules or actions use, and where it resolves; Path is empty if nowhere. */
export interface Program {
  name: string;
  path: string;
}

/** CheckState is what a chip reads. */
export type CheckState = "passed" | "failed" | "running" | "never" | "stale";

/** Check says whether an action passed on the code as it is now. */
export interface Check {
  action: string;
  state: CheckState;
  run_id?: string;
  duration_ms?: number;
  at?: string;
  /** Reason says why it is stale. A running check has one when the code changed under it. */
  reason?: string;
  /** Changed are the first files that changed since the run, of ChangedCount in all. */
  changed?: string[];
  changed_count?: number;
}

/** Checks are a board's chips. A card's check for an action is Cards[id][action] if present, else Shared[action], else never run. */
export interface Checks {
  shared: Record<string, Check>;
  cards: Record<string, Record<string, Check>>;
}

/** EntryState says what stands behind a card's place in a column that has conditions. */
export type EntryState = "proven" | "reported" | "overridden" | "unproven";

/** Entry is the proof that a card entered its column with. */
export interface Entry {
  state: EntryState;
  by?: string;
  at?: string;
  proofs?: Proof[];
}

/** Proof is one passing run, and the fingerprint of the tree it ran on. */
export interface Proof {
  action: string;
  run_id: string;
  tree: string;
}

/** CallKind says what was asked for. */
export type CallKind = "command" | "action" | "tool" | "permission";

/** Request is a call that waits for the owner. */
export interface ParkedRequest {
  id: string;
  run_id: string;
  project: string;
  cwd: string;
  kind: CallKind;
  client: string;
  card?: string;
  command?: string;
  action?: string;
  /** Tool is <server>__<tool>, or the title of an agent's own tool call. */
  tool?: string;
  /** Arguments are a tool's, as indented JSON. */
  arguments?: string;
  inputs?: Record<string, string>;
  /** Reason is the caller's own claim. */
  reason?: string;
  /** Verdict says why it was parked. */
  verdict: Verdict;
  /** Always says in words what "Always" does when Verdict offers no rules; empty if it is not offered. */
  always?: string;
  /** Waiting is false when no call waits for the answer any more. */
  waiting: boolean;
  created_at: string;
}

/** Answer is the owner's reply to a request. */
export type Answer = "once" | "always" | "deny";

/** AnswerInput answers a request. */
export interface AnswerInput {
  id: string;
  answer: Answer;
  /** Note goes to the agent with a denial. */
  note?: string;
  /** Rules replace the offered ones. */
  rules?: Rule[];
  private?: boolean;
  /** RunNow starts the run even though no call is waiting. */
  run_now?: boolean;
}

/** Answered says what came of an answer. */
export interface Answered {
  run_id: string;
  started: boolean;
  /** Saved says what "Always" kept, and where. */
  saved?: string;
}

/** HistoryInput pages the history, newest first. */
export interface HistoryInput {
  project?: string;
  /** Before is the ID of the last entry of the previous page. */
  before?: number;
  limit?: number;
}

/** Ruling is what was decided. */
export type Ruling = "once" | "always" | "denied" | "expired" | "accepted" | "edited" | "override";

/** HistoryEntry records who decided what. */
export interface HistoryEntry {
  id: number;
  at: string;
  project: string;
  ruling: Ruling;
  /** Subject is the command, tool or change. */
  subject: string;
  /** By is who decided: the owner and the door they used, or a rule. */
  by: string;
  /** Client is who asked. */
  client?: string;
  note?: string;
  run_id?: string;
}

/** Decision is what a rule says of the commands it matches. */
export type Decision = "allow" | "ask" | "deny";

/** Rule is an entry of the allowlist, with its defaults filled in. */
export interface Rule {
  pattern: string;
  decision: Decision;
  exact?: boolean;
  writes?: boolean;
  /** Once is "permanent": false in the file: the rule covers one run and is then removed. */
  once?: boolean;
}

/** RuleScope is where a rule is kept. */
export type RuleScope = "project" | "private" | "line";

/** RuleState says whether a rule is in force. */
export type RuleState = "active" | "waiting" | "held";

/** RuleEntry is a rule as the rules screen shows it. */
export interface RuleEntry {
  id: string;
  rule: Rule;
  scope: RuleScope;
  state: RuleState;
  uses: number;
  last_used?: string;
}

/** RuleList is a project's rules. */
export interface RuleList {
  rules: RuleEntry[];
  proposals: RuleProposal[];
  problems: Problem[];
}

/** RuleProposal would cover commands that were allowed once again and again. */
export interface RuleProposal {
  rule: Rule;
  times: number;
  example: string;
}

/** SaveRuleInput adds a rule, or replaces the entry whose id is Replace. */
export interface SaveRuleInput {
  project: string;
  rule: Rule;
  private?: boolean;
  replace?: string;
}

/** RuleRef names a RuleEntry. */
export interface RuleRef {
  project: string;
  id: string;
}

/** CheckInput is a line to judge. */
export interface CheckInput {
  project: string;
  command: string;
}

/** Outcome is the policy's answer for a line. */
export type Outcome = "run" | "ask" | "deny" | "invalid";

/** Verdict is an Outcome with its explanation. */
export interface Verdict {
  verdict: Outcome;
  /** Reason names the part and the rule. */
  reason: string;
  /** Segments, joined, are the whole line. */
  segments: Segment[];
  /** Programs are the ones that the uncovered parts would start. */
  programs: Program[];
  /** Offer is what "Always" would save. When it is empty, the very line is remembered. */
  offer: Rule[];
  /** Private is set when the offer looks like it holds a credential, and stays out of the project. */
  private?: boolean;
}

/** Segment is a stretch of a command line, marked if it is uncovered or denied. */
export interface Segment {
  text: string;
  marked?: boolean;
}

/** RunStatus is where a call stands. */
export type RunStatus = "finished" | "running" | "queued" | "pending" | "denied" | "invalid" | "timed_out" | "stopped" | "interrupted";

/** Run is the record of one execution. */
export interface Run {
  run_id: string;
  project: string;
  cwd: string;
  kind: CallKind;
  command: string;
  action?: string;
  inputs?: Record<string, string>;
  service?: boolean;
  card: string;
  client: string;
  reason?: string;
  /** AllowedBy names the rule, action or answer that let it run. */
  allowed_by: string;
  status: RunStatus;
  exit_code: number | null;
  /** Error says why it did not finish. */
  error?: string;
  created_at: string;
  started_at?: string;
  duration_ms: number;
  output_bytes: number;
  live: Live;
}

/** Live is what the app has read out of a run's output so far. */
export interface Live {
  /** Line is the last line that is not blank, without colour codes. */
  line?: string;
  progress?: Progress;
  chart?: Chart;
  /** Address is the first local http address that it printed. */
  address?: string;
}

/** Progress is the last [3/20] in the output. */
export interface Progress {
  done: number;
  total: number;
}

/** Chart is the last chart line in the output. */
export interface Chart {
  /** Mark is "line" or "bar". */
  mark: string;
  series: Series[];
}

/** Series is a named list of [x, y] points. */
export interface Series {
  name: string;
  points: number[][];
}

/** RunResult is how the exec server's tools answer for a run. */
export interface RunResult {
  status: RunStatus;
  exit_code: number | null;
  duration_ms: number;
  run_id?: string;
  request_id?: string;
  cwd: string;
  /** Error is a sentence with the next step. */
  error?: string;
  /** Note is advice that is no error, such as how to read what was left out. */
  note?: string;
  address?: string;
  /** NextLine is the from_line that continues a paged read. */
  next_line?: number;
  truncated: boolean;
  stdout: string;
  stderr: string;
}

/** RunRef names a run. */
export interface RunRef {
  run_id: string;
}

/** RunsInput pages runs, newest first. */
export interface RunsInput {
  project?: string;
  card?: string;
  /** Query keeps runs whose command, action or client contains it. */
  query?: string;
  failed?: boolean;
  /** Before is the id of the last run of the previous page. */
  before?: string;
  limit?: number;
}

/** LogInput reads a run's output, both streams in the order they arrived. */
export interface LogInput {
  run_id: string;
  /** Offset is in bytes. A negative one counts from the end, and starts on a whole line. */
  offset: number;
  /** Wait holds the call, for a few seconds at most, until there is more or the run ends. */
  wait?: boolean;
}

/** LogPage is up to 256 KiB of a log, with its colour codes. A part that was not kept is replaced by a line that says so. */
export interface LogPage {
  text: string;
  offset: number;
  next: number;
  size: number;
  /** Done is set when the run has ended and this page reaches the end. */
  done: boolean;
}

/** LogSearchInput searches a whole stored log, ignoring case and colour codes. */
export interface LogSearchInput {
  run_id: string;
  text?: string;
  /** FirstError finds the first line that looks like an error, in place of Text. */
  first_error?: boolean;
}

/** LogMatches are the first matching lines; More is set if there were others. */
export interface LogMatches {
  matches: LogMatch[];
  more: boolean;
}

/** LogMatch is a line of a log, counted from 1, and the offset at which it starts. */
export interface LogMatch {
  line: number;
  offset: number;
  text: string;
}

/** Review is everything that waits for acceptance in a project. */
export interface Review {
  changes: Change[];
  problems: Problem[];
}

/** EntryKind is a kind of thing that needs acceptance. */
export type EntryKind = "rule" | "action" | "column" | "server" | "guard";

/** Change is one outside change that could widen what happens. */
export interface Change {
  /** ID is derived from the content, so it names exactly what was shown. */
  id: string;
  kind: EntryKind;
  file: string;
  /** Summary is a short sentence, such as "Allow npm test". */
  summary: string;
  /** Before and After are the entry as text; one is empty for an addition or a removal. */
  before: string;
  after: string;
}

/** ChangeRefs names changes of one project. */
export interface ChangeRefs {
  project: string;
  ids: string[];
}

export interface Operations {
  "actions.list": { input: ProjectRef; output: ActionList };
  "actions.save": { input: SaveActionInput; output: None };
  "actions.delete": { input: ActionRef; output: None };
  /** RunAction calls run_action on the exec server and answers at once. If the call is parked, the app keeps waiting for the owner's answer. */
  "actions.run": { input: RunActionInput; output: RunResult };
  "app.status": { input: None; output: Status };
  "app.settings": { input: None; output: Settings };
  "app.saveSettings": { input: Settings; output: Settings };
  /** Listen moves the exec server to another loopback address and remembers it. */
  "app.listen": { input: Address; output: Status };
  /** Show brings the window forward or, with no window, gives a browser address. */
  "app.show": { input: ShowInput; output: Shown };
  /** Quit is refused as a conflict while agents are connected or runs are open, unless forced. */
  "app.quit": { input: QuitInput; output: None };
  "app.token": { input: None; output: Token };
  "app.dismissNotice": { input: NoticeRef; output: None };
  /** OpenInEditor opens a file of the project in the owner's editor. */
  "app.openInEditor": { input: FileLocation; output: None };
  "board.get": { input: ProjectRef; output: Board };
  /** SearchCards answers the keys of the cards whose id, title, labels or body hold every word. */
  "board.search": { input: SearchInput; output: string[] };
  "board.saveColumns": { input: SaveColumnsInput; output: None };
  "cards.get": { input: CardRef; output: CardDetail };
  "cards.create": { input: CreateCardInput; output: Card };
  /** EditCard is refused as a conflict when the file is no longer at Revision. */
  "cards.edit": { input: EditCardInput; output: CardDetail };
  "cards.move": { input: MoveCardInput; output: Move };
  "cards.delete": { input: CardRef; output: Deleted };
  "cards.restore": { input: RestoreInput; output: Card };
  /** ListQuestions spans all open projects. */
  "cards.questions": { input: None; output: OpenQuestion[] };
  "cards.answer": { input: AnswerQuestionInput; output: None };
  "projects.list": { input: None; output: Project[] };
  /** OpenProject takes any folder; one inside a repository opens that repository. */
  "projects.open": { input: ProjectRef; output: Project };
  "projects.close": { input: ProjectRef; output: None };
  /** SuggestSetup finds actions and starter rules that the project does not have yet. */
  "projects.suggest": { input: ProjectRef; output: Setup };
  /** InitProject adds the chosen actions and rules, accepted, and overwrites nothing. */
  "projects.init": { input: InitInput; output: InitResult };
  /** ListFolder serves the folder picker and the file inputs of actions. */
  "projects.listFolder": { input: FolderInput; output: Folder };
  "projects.environment": { input: ProjectRef; output: Environment };
  "projects.refreshEnvironment": { input: ProjectRef; output: Environment };
  "checks.list": { input: ProjectRef; output: Checks };
  "requests.pending": { input: None; output: ParkedRequest[] };
  /** AnswerRequest is refused as a conflict when it was answered already. */
  "requests.answer": { input: AnswerInput; output: Answered };
  "requests.history": { input: HistoryInput; output: HistoryEntry[] };
  "rules.list": { input: ProjectRef; output: RuleList };
  "rules.save": { input: SaveRuleInput; output: None };
  "rules.delete": { input: RuleRef; output: None };
  /** CheckCommand judges a line and runs nothing. */
  "rules.check": { input: CheckInput; output: Verdict };
  "runs.list": { input: RunsInput; output: Run[] };
  /** GetRun also knows a run that is still parked, or was denied. */
  "runs.get": { input: RunRef; output: Run };
  "runs.log": { input: LogInput; output: LogPage };
  "runs.search": { input: LogSearchInput; output: LogMatches };
  /** StopRun returns once the run has ended. */
  "runs.stop": { input: RunRef; output: Run };
  /** RestartRun stops an action's run if it is open, and presses its button again. */
  "runs.restart": { input: RunRef; output: RunResult };
  /** GetReview rereads the project's files and lists what waits. */
  "trust.review": { input: ProjectRef; output: Review };
  /** AcceptChanges is refused as a conflict if one of them is no longer what was shown. */
  "trust.accept": { input: ChangeRefs; output: Review };
}
