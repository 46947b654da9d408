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
  /** Outside runs the whole action outside the sandbox. */
  outside?: boolean;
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

/** ActorKind says what sort of party calls or decides. */
export type ActorKind = "owner" | "agent" | "app";

/** Door is the way by which the owner reached the app. */
export type Door = "window" | "browser" | "command line";

/** Actor is who calls or decides. Code decides by its fields, and words it, with String, only for a screen or for a record that a screen shows. */
export interface Actor {
  kind: ActorKind;
  /** Name is what an agent calls itself. For the owner it is set only where nothing but their wording is known, as in a record read back from the database. */
  name?: string;
  door?: Door;
  /** Session tells two agents of one name apart, where the agent has said which it is. */
  session?: string;
  /** Program and PID are those of the process that ran the owner's command line. */
  program?: string;
  pid?: number;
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
  /** RunID is the run that it is about. */
  run_id?: string;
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
  /** SnapshotsMiB bounds the snapshots that undo needs. Saving 0 leaves it as it is. */
  snapshots_mib: number;
  /** Terminal is a command, which may have {dir}; empty picks one found on PATH. */
  terminal?: string;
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

/** OpenFolderInput names a card, and asks for the editor unless Terminal is set. */
export interface OpenFolderInput {
  project: string;
  card: string;
  terminal?: boolean;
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

/** BoardChangesInput names the edition that the caller has, if any. */
export interface BoardChangesInput {
  project: string;
  since?: string;
}

/** BoardChanges is a board without the cards that the caller has. */
export interface BoardChanges {
  edition: string;
  board: Board;
  /** Stretches, one after another, make up all the cards. */
  stretches: Stretch[];
}

/** Stretch is a slice of the caller's cards if Kept, and otherwise of those sent. */
export interface Stretch {
  kept: boolean;
  from: number;
  to: number;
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
  /** DependsOn are the keys of the cards that it waits for, and Dependencies says how each of them stands. */
  depends_on?: string[];
  dependencies?: Dependency[];
  /** Blocked is set for a card that is not done, and has a dependency that is not met. */
  blocked?: boolean;
  /** Parent is the key of the card that this one is part of. Neither waits for the other. */
  parent?: string;
}

/** CardDetail is a whole card. */
export interface CardDetail {
  card: Card;
  body: string;
  /** Description is Body without its questions and answers. It is left out if there are none. */
  description?: string;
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
  /** DependsOn and Parent name cards that exist. */
  depends_on?: string[];
  parent?: string;
}

/** EditCardInput changes the fields that are set. Body replaces the description, and leaves the questions and answers. */
export interface EditCardInput {
  project: string;
  card: string;
  revision: string;
  title?: string;
  body?: string;
  assignee?: string;
  labels?: string[];
  actions?: string[];
  /** DependsOn replaces them all. A new one that names no card, or would form a cycle, is refused. */
  depends_on?: string[];
  parent?: string;
  /** Note is added to the timeline. */
  note?: string;
}

/** MoveCardInput puts a card before the card whose key is Before, or last. A move to another column with neither Before nor Last chooses no position, and changes one file. */
export interface MoveCardInput {
  project: string;
  card: string;
  column: string;
  before?: string;
  /** Last insists on the very end of the column. */
  last?: boolean;
  /** Roughly gives up the position if it would take a change to another card's file. */
  roughly?: boolean;
  /** Renumber allows the position to take changes to more than three files. */
  renumber?: boolean;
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
  /** Files is set, to the number of files that would change, when the move needs Renumber. */
  files?: number;
}

/** MoveAfterRunsInput is a move, and the ids of the runs that it waits for. */
export interface MoveAfterRunsInput {
  move: MoveCardInput;
  runs: string[];
}

/** WaitingMove is a move that waits for runs to pass, or did. */
export interface WaitingMove {
  id: string;
  project: string;
  card: string;
  title: string;
  from: string;
  column: string;
  /** Outcome is set once the wait has ended. */
  outcome?: Move;
  /** Failed is the run that did not pass, if that is why the card stayed. */
  failed?: Run;
}

/** DeletedCard is a card that can be restored. Of one that version 0.1.0 deleted, only the id is known. */
export interface DeletedCard {
  undo: string;
  id: string;
  title?: string;
  column?: string;
  at?: string;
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

/** Connection is how one agent stands in a project, going by its files. */
export interface Connection {
  /** Agent is the name that `runboard connect` takes. */
  agent: string;
  title: string;
  /** Installed is set when its program is on the login shell's PATH. */
  installed: boolean;
  connected: boolean;
  /** Obstacle says why it is not connected although it has an entry for Runboard. */
  obstacle?: string;
  /** Bypass is set while it has a shell of its own that is not gated, and so can go round the gate. */
  bypass: boolean;
  /** CanGateShell is set if it has hooks that can send its own shell through the gate, and ShellGated while they do. */
  can_gate_shell?: boolean;
  shell_gated?: boolean;
  /** GateObstacle says why its shell is not gated although it should be. */
  gate_obstacle?: string;
  /** GateLimit says when a line of a gated shell could still run ungated with nothing said. */
  gate_limit?: string;
  /** ShellSwitch says where turning that shell off applies. It is empty if no file can. */
  shell_switch?: string;
  /** Managed is set when Runboard wrote something that a disconnect would undo. */
  managed: boolean;
  /** Options are what connecting again keeps. ShellOff, GateShell and Instruct count only where this connection set them. */
  options: ConnectOptions;
  problems: Problem[];
}

/** ConnectOptions are the owner's choices for one agent. */
export interface ConnectOptions {
  /** Stdio uses `runboard mcp` in place of HTTP. */
  stdio: boolean;
  shell_off: boolean;
  /** Instruct adds a line to AGENTS.md. */
  instruct: boolean;
  /** GateShell sends the agent's own shell through `runboard exec`. It cannot go with ShellOff. */
  gate_shell?: boolean;
}

/** ConnectInput connects an agent with these options, in place of any earlier ones, or disconnects it. */
export interface ConnectInput {
  project: string;
  agent: string;
  options: ConnectOptions;
  disconnect?: boolean;
  digest?: string;
}

/** ConnectPreview is what would be written. */
export interface ConnectPreview {
  files: ConnectFile[];
  notes: string[];
  digest: string;
  /** Carried are the agent's own rules that deny or ask, which a gated line would slip past unless the hook applied them. */
  carried?: CarriedRule[];
}

/** CarriedRule is one of an agent's own rules for its shell. */
export interface CarriedRule {
  decision: Decision;
  /** Rule is spelled as in its File. */
  rule: string;
  file: string;
  /** Lost says why it cannot be carried over, and is empty if it is. */
  lost?: string;
}

/** ConnectFile is the change to one file. */
export interface ConnectFile {
  file: string;
  /** Personal files are not shared with the team. */
  personal: boolean;
  created?: boolean;
  removed?: boolean;
  /** Diff is a unified diff, with tokens masked. */
  diff: string;
}

/** AwaitedAgent is a newly connected agent, for which the screen says what to do next. */
export interface AwaitedAgent {
  agent: string;
  title: string;
  /** Command starts it in a terminal. An editor has none. */
  command?: string;
}

/** FirstCommand is the run that shows that a newly connected agent reaches the gate. */
export interface FirstCommand {
  agent: AwaitedAgent;
  run: Run;
}

/** Diagnosis is the state of the whole set-up. */
export interface Diagnosis {
  /** Healthy is false if a check failed, a file has an error, or an agent's set-up is broken. */
  healthy: boolean;
  checks: HealthCheck[];
  agents: Connection[];
  /** Environment is missing while the project is not open. */
  environment?: Environment;
  problems: Problem[];
}

/** Health is the outcome of a HealthCheck. */
export type Health = "ok" | "warning" | "failed";

/** HealthCheck is one thing that was checked. */
export interface HealthCheck {
  name: string;
  health: Health;
  detail: string;
}

/** AgentChoices is what a card can be handed to. */
export interface AgentChoices {
  presets: AgentPreset[];
  /** NoWorktree says why a card of this project cannot have a worktree, if it cannot. */
  no_worktree?: string;
}

/** AgentPreset is an agent that the app knows how to start. */
export interface AgentPreset {
  name: string;
  title: string;
  command: string;
  /** Missing says what to do if it is not on PATH. */
  missing?: string;
}

/** StartAgentInput names the agent by one of Agent, Argv and Command. */
export interface StartAgentInput {
  project: string;
  card: string;
  agent?: string;
  argv?: string[];
  /** Command is a program and its arguments, with quotes but no shell. */
  command?: string;
  /** Message follows the card in the first prompt. */
  message?: string;
  /** Worktree gives the card one, unless it has one. The fields after it are as in CreateWorktreeInput. */
  worktree?: boolean;
  setup?: string;
  no_setup?: boolean;
  base?: string;
}

/** AgentState is how a conversation stands. */
export type AgentState = "starting" | "working" | "needs_you" | "finished" | "stopped" | "failed";

/** AgentCause says why a conversation failed or stopped, where that is known for certain. */
export type AgentCause = "signed_out" | "usage_limit" | "cut_off";

/** CardAgent is what the board shows of a conversation. */
export interface CardAgent {
  agent: string;
  state: AgentState;
}

/** Conversation is one agent's work on one card. */
export interface Conversation {
  id: string;
  project: string;
  card: string;
  /** Agent is the name under which its runs are recorded. */
  agent: string;
  argv: string[];
  dir: string;
  state: AgentState;
  /** Error says why it failed, and what to do. */
  error?: string;
  /** Cause is the reason behind Error as a program can use it. Most failures have none. */
  cause?: AgentCause;
  /** InTurn is set while it starts or works, also when it waits for the owner. */
  in_turn: boolean;
  /** Began is set once the agent has opened a session. */
  began: boolean;
  /** Live is set while the agent's process runs. */
  live: boolean;
  /** Resumable is set if the agent can take the conversation up in a new process. */
  resumable: boolean;
  /** ShellGated is set while the lines of its own shell go through the gate. */
  shell_gated?: boolean;
  /** OwnShell is set for an agent that is known to run commands by itself too. Of any other, the app cannot tell. */
  own_shell: boolean;
  forwarded: ForwardedServer[];
  /** ServersChanged is set when forwarding now would give another list. */
  servers_changed: boolean;
  plan: PlanStep[];
  /** Options and Commands are as the agent last offered them. Only a card's latest conversation lists them. */
  options?: AgentOption[];
  commands?: SlashCommand[];
  takes_images?: boolean;
  usage?: AgentUsage;
  /** Queued are the messages that wait for the next turn. */
  queued: string[];
  /** Unsent are the messages that were still queued when the agent was stopped, or ended for good. They are kept for the owner, and no agent is given them. */
  unsent: string[];
  started_at: string;
}

/** ForwardedServer is a server as the agent was given it. */
export interface ForwardedServer {
  name: string;
  transport: Transport;
  url: string;
  /** Reached is set once the agent has connected to it. */
  reached: boolean;
}

/** StepStatus is how far a step of a plan, or a tool call, has come. */
export type StepStatus = "pending" | "in_progress" | "completed" | "failed";

/** PlanStep is a line of the agent's own plan. */
export interface PlanStep {
  text: string;
  status: StepStatus;
}

/** MessageKind says who or what an item of a transcript is from. */
export type MessageKind = "brief" | "owner" | "agent" | "thought" | "tool" | "run" | "note" | "error";

/** Message is an item of a transcript. Known secrets are masked in it. */
export interface Message {
  seq: number;
  kind: MessageKind;
  at: string;
  /** Text is a tool call's title. */
  text: string;
  tool?: ToolStep;
  run_id?: string;
}

/** ToolStep is a tool call as the agent reports it. */
export interface ToolStep {
  /** Kind is the protocol's: read, edit, execute and so on. */
  kind: string;
  status: StepStatus;
  input?: string;
  output?: string;
  edits?: FileEdit[];
  /** Summary says in words what a call of a forwarded server does, where its title has only the tool's name. */
  summary?: string;
  /** Command is the line that it runs, as the model wrote it. Output is then the end of what that printed. */
  command?: string;
  /** RunID and ExitCode are set if the agent passed them on. */
  run_id?: string;
  exit_code?: number;
}

/** FileEdit is a unified diff of one file. */
export interface FileEdit {
  path: string;
  patch: string;
}

/** TranscriptInput reads what was added or changed after a revision. */
export interface TranscriptInput {
  conversation: string;
  after?: number;
}

/** Transcript holds messages in order. A gap in Seq is a part that was not kept. */
export interface Transcript {
  messages: Message[];
  revision: number;
}

/** ReplyInput is a message for a card's latest conversation. */
export interface ReplyInput {
  project: string;
  card: string;
  text: string;
}

/** AgentOption is a setting that an agent offers, such as its model. */
export interface AgentOption {
  id: string;
  name: string;
  category?: string;
  value: string;
  choices: OptionChoice[];
}

/** OptionChoice is one value of an option. */
export interface OptionChoice {
  value: string;
  name: string;
  description?: string;
  /** Unasked marks a mode in which the agent is not known to ask before it uses a tool of its own. */
  unasked?: boolean;
}

/** SlashCommand is one of an agent's own commands. A message that starts with a slash and its name calls it. */
export interface SlashCommand {
  name: string;
  description: string;
  /** Hint says what may follow the name. */
  hint?: string;
}

/** AgentUsage is what an agent has reported of a conversation. Zero means that it has not said. */
export interface AgentUsage {
  /** ContextUsed is how many of the ContextSize tokens that the model can hold are taken. */
  context_used?: number;
  context_size?: number;
  /** The counts of tokens are sums over the turns that have ended. */
  input_tokens?: number;
  output_tokens?: number;
  cached_tokens?: number;
  /** Cost is the agent's own running estimate, in Currency. */
  cost?: number;
  currency?: string;
}

/** OptionInput picks a value of an AgentOption. */
export interface OptionInput {
  project: string;
  card: string;
  option: string;
  value: string;
}

/** AgentRef names an agent by Agent or Command, as StartAgentInput does. */
export interface AgentRef {
  project: string;
  agent?: string;
  command?: string;
}

/** AgentDefaultInput picks a value for all of an agent's next conversations, in every project. */
export interface AgentDefaultInput {
  project: string;
  agent?: string;
  command?: string;
  option: string;
  value: string;
}

/** AttachInput holds a PNG, JPEG, GIF or WebP image, in base64. */
export interface AttachInput {
  project: string;
  card: string;
  data: string;
}

/** Attached names a stored image. Mark is `[image:ID]`, which stands for it in a message's text. */
export interface Attached {
  id: string;
  mark: string;
}

/** ImageRef names an image of a card. */
export interface ImageRef {
  project: string;
  card: string;
  id: string;
}

/** Image is a media type, and data in base64. */
export interface Image {
  type: string;
  data: string;
}

/** DependencyState says whether a card that another waits for is finished, and if not, why. */
export type DependencyState = "met" | "open" | "unlanded" | "missing" | "deleted";

/** Dependency is one card that another waits for. */
export interface Dependency {
  /** Card is its key, or the name as it is written if it is not on the board. */
  card: string;
  title?: string;
  state: DependencyState;
}

/** Diagnostics are what the app's process holds. */
export interface Diagnostics {
  goroutines: number;
  heap_bytes: number;
}

/** Code is the stable kind of an error. Each door converts it once. */
export type Code = "invalid" | "not_found" | "conflict" | "refused" | "limit" | "unavailable" | "internal";

/** Error carries a code for programs and a sentence for people. */
export interface ErrorBody {
  code: Code;
  message: string;
}

/** EventType says which fields of an Event are set. */
export type EventType = "changed" | "run" | "output" | "request" | "work" | "show" | "reload" | "agent_waits";

/** Topic is a group of queries that go out of date together. */
export type Topic = "transcript" | "status" | "projects" | "rules" | "actions" | "trust" | "requests" | "runs" | "board" | "checks" | "questions" | "servers" | "guards" | "connections" | "conversations" | "undo" | "findings" | "landings" | "queue" | "sandbox" | "terminals" | "work" | "comments" | "worktrees";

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
  work?: CardStage;
  /** Agent is set for EventAgentWaits. */
  agent?: TerminalAgent;
}

/** Output says that a run's log has grown to Next bytes. A reader that stands at Offset appends Text; any other catches up through runs.log. In a flood Text is empty and Offset equals Next. */
export interface Output {
  run_id: string;
  offset: number;
  next: number;
  text: string;
  live: Live;
}

/** ExecFrame says what a frame holds. */
export type ExecFrame = 1 | 2 | 3 | 4;

/** ExecInput is a line from an agent's own shell. With Resume or Cancel it has no Line. */
export interface ExecInput {
  line?: string;
  /** Dir is the caller's folder. It also selects the project, unless Project is set. */
  dir: string;
  project?: string;
  agent?: string;
  session?: string;
  card?: string;
  reason?: string;
  /** Needs are as for run_command. */
  needs?: string[];
  /** Ask makes the line ask even if it could run. It is the reason that the owner is shown. */
  ask?: string;
  /** TimeoutSeconds is lowered to the owner's limit if it is above that. */
  timeout_seconds?: number;
  /** WaitSeconds, if set, ends the answer after that long and leaves the call open for Resume. */
  wait_seconds?: number;
  /** WantFolder asks for the folder in which the line ended. */
  want_folder?: boolean;
  /** Resume is the run id of a call whose wait ended. */
  resume?: string;
  /** Cancel stops the calls that Agent and Session are waiting on. */
  cancel?: boolean;
}

/** ExecStatus is how a line stands. */
export interface ExecStatus {
  status: RunStatus;
  run_id?: string;
  exit_code?: number;
  /** WaitsFor names what a running line has stopped to ask the owner about. */
  waits_for?: string;
  /** Message is for the caller to print on its stderr. */
  message?: string;
  folder?: string;
}

/** Findings is what reading a card's change has shown. */
export interface Findings {
  /** Read is false if the card has no change to read, as before its claim or after its landing. */
  read: boolean;
  /** Empty is set if no file has changed. */
  empty?: boolean;
  /** Items are the first findings of each kind, and Counts says how many tests, or for FindingOnly and FindingCheck how many places, there are in all. */
  items: Finding[];
  counts: Record<string, number>;
  /** NewTests counts the tests that the change adds. */
  new_tests: number;
  /** Unread are files that may hold tests, but were too large to read. */
  unread?: string[];
  /** Checks are the actions that RunOnBase can run, the likeliest first. There are none if no test file has changed, or if NoBaseRun gives a reason. */
  checks: string[];
  no_base_run?: string;
  /** BaseRun is the card's latest run on its base. */
  base_run?: BaseRun;
}

/** FindingKind is what a finding is about. */
export type FindingKind = "deleted" | "skipped" | "only" | "check";

/** Finding is one place in a change that deserves a look. */
export interface Finding {
  kind: FindingKind;
  /** Path and Line are where it is. For a deleted test, they are where it was. */
  path: string;
  line?: number;
  /** Name is that of the test, the group of tests or the check. It is empty if it is about a whole file, or about all checks. */
  name?: string;
  /** Detail is the mark that skips, or the part of the file that the check depends on. */
  detail?: string;
  /** Conditional is set for a skip that may not apply. */
  conditional?: boolean;
}

/** RunOnBaseInput names a card, and one of its Findings' Checks. The default is the first. */
export interface RunOnBaseInput {
  project: string;
  card: string;
  check?: string;
}

/** BaseRunState is how far a run on the base has come, or what it showed. */
export type BaseRunState = "preparing" | "testing" | "confirming" | "fails" | "passes" | "broken" | "unfinished";

/** BaseRun is a check that ran on a card's base with the card's test files. It is no proof, and no failure, of any card. */
export interface BaseRun {
  state: BaseRunState;
  check: string;
  /** Base is the commit, and Files are the first of the FileCount test files that were put on it or taken off. */
  base: string;
  files: string[];
  file_count: number;
  /** LeftOut are files with new tests that could not be put on the base without their code. */
  left_out?: string[];
  /** OldPackages is set if the card also changes the project's dependencies, which the run did not have. */
  old_packages?: boolean;
  /** RunID is the latest run, of whichever step. TestRun had the test files, and BareRun did not. */
  run_id?: string;
  test_run?: string;
  bare_run?: string;
  /** Failed are the first of the FailedCount new tests that TestRun's output names as failed. */
  failed?: string[];
  failed_count: number;
  /** Reason says why it is unfinished. */
  reason?: string;
  /** Stale is set once the card's change or the check is no longer what it was. */
  stale?: boolean;
  at: string;
}

/** Guard gets the call as JSON on stdin. Exit 0 lets the call go on; any other exit refuses it, with what the guard printed as the reason. */
export interface Guard {
  name: string;
  /** Command is a program and its arguments, with quotes but no shell. It starts in the project's root. */
  command: string;
  /** TimeoutSeconds is 10 when zero. A guard that takes longer refuses. */
  timeout_seconds?: number;
}

/** GuardEntry is a guard as its screen shows it. */
export interface GuardEntry {
  guard: Guard;
  /** Global guards serve all projects. The others are in .agent/guards.json. */
  global: boolean;
  /** State is waiting for one that came from outside the app, and held for one that left the file. */
  state: RuleState;
}

/** GuardList is in the order in which the guards run. */
export interface GuardList {
  guards: GuardEntry[];
  problems: Problem[];
}

/** SaveGuardInput adds a guard, or replaces the one named Replace in the same list. */
export interface SaveGuardInput {
  project: string;
  guard: Guard;
  global?: boolean;
  replace?: string;
}

/** GuardRef names a guard. */
export interface GuardRef {
  project: string;
  name: string;
  global?: boolean;
}

/** TryGuardInput is a guard and a command line to show it. */
export interface TryGuardInput {
  project: string;
  guard: Guard;
  command: string;
}

/** GuardAnswer is what a guard said. */
export interface GuardAnswer {
  refused: boolean;
  reason?: string;
  /** Input is the JSON that it received. */
  input: string;
}

/** LandingState says how far a landing has come. */
export type LandingState = "queued" | "checking" | "mending" | "stuck" | "proposed" | "landed" | "cancelled";

/** LandInput asks for a card's work to land. */
export interface LandInput {
  project: string;
  card: string;
  /** Message is that of the commit. It defaults to the card's title and id. */
  message?: string;
  /** Squash lands one commit in place of the card's own. */
  squash?: boolean;
  /** PullRequest opens one through the owner's gh, and leaves the local branch alone. */
  pull_request?: boolean;
  /** Tree, if set, is the CardDiff.Tree that the owner looked at. The landing stops if the files are no longer those. */
  tree?: string;
  /** Override skips the checks. Only the owner may set it, and it is recorded. */
  override?: boolean;
  /** Wait holds the answer back for as long as the landing is under way. */
  wait?: boolean;
}

/** Landing is a card's way onto its base branch. */
export interface Landing {
  /** ID is new each time that the card is queued, and stays while its agent mends it. */
  id: string;
  project: string;
  card: string;
  title: string;
  branch: string;
  state: LandingState;
  message?: string;
  squash?: boolean;
  /** Override is set if the owner chose to skip the checks. */
  override?: boolean;
  /** Direct is set if it came through MergeWorktree, whose caller gets any failure in place of the agent and the inbox. */
  direct?: boolean;
  /** By is who queued it. */
  by: Actor;
  queued_at: string;
  /** Returns counts how often it went back to the card's agent. */
  returns?: number;
  /** RunID is the run that the landing waits for, while it is checking. */
  run_id?: string;
  /** Failure is why the last attempt did not land. */
  failure?: LandingFailure;
  /** Commit is what the branch was moved to, and Proofs are the passes of the checks on it. */
  commit?: string;
  proofs?: Proof[];
  /** PullRequest is set for a landing that goes by one. It has no URL until it is open. */
  pull_request?: PullRequest;
}

/** LandingFault says what kind of thing kept a card from landing. */
export type LandingFault = "check" | "conflict" | "hook" | "unfinished" | "other";

/** LandingFailure is why an attempt did not land. The branch and the owner's checkout are as they were. */
export interface LandingFailure {
  fault: LandingFault;
  reason: string;
  /** Files are those that conflict, or are in the way. */
  files?: string[];
  /** Action and RunID name the run that failed. Log is the end of its output, or of a hook's. */
  action?: string;
  run_id?: string;
  log?: string;
}

/** CIState sums up the checks of a pull request. */
export type CIState = "none" | "running" | "passed" | "failed";

/** PullRequest is how a card's pull request stood when gh was last asked. */
export interface PullRequest {
  url?: string;
  ci: CIState;
  /** Problem says why gh could not be asked the last time. */
  problem?: string;
}

/** LandingPreview is what landing a card would do now. The files are those of GetCardDiff. */
export interface LandingPreview {
  /** Message is the default one. */
  message: string;
  /** Commits are the subjects of the card's own commits, newest first. */
  commits: string[];
  /** Checks name the actions that must pass on the merged tree. */
  checks: string[];
  /** Conflicts are the files that the card and its base both changed in the same place. */
  conflicts: string[];
  /** Obstacle says why the card cannot land as it is. */
  obstacle?: string;
  /** NoPullRequest says why none can be opened. */
  no_pull_request?: string;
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
  /** Optional names the Programs that only rules name. Nothing is amiss if one is not installed. */
  optional?: string[];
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
  /** Reason says why it is stale. A running or failed check has one when the code changed under it, and a passed or never run one when it cannot let a card into a column that requires it. */
  reason?: string;
  /** Changed are the first files that changed since the run, of ChangedCount in all. */
  changed?: string[];
  changed_count?: number;
  /** Borrowed is set for a pass on a card whose worktree has no change of its own, which therefore says nothing of the card. */
  borrowed?: boolean;
  /** Uncovered describes code that a pass may depend on, although a change in it would not make the pass stale. */
  uncovered?: string[];
}

/** Checks are a board's chips. A card's check for an action is Cards[key][action] if present, else Shared[action], else never run. */
export interface Checks {
  shared: Record<string, Check>;
  cards: Record<string, Record<string, Check>>;
}

/** EntryState says what stands behind a card's place in a column that has conditions. */
export type EntryState = "proven" | "reported" | "overridden" | "unproven" | "earlier";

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

/** Stage says how far a card's work has come. */
export type Stage = "blocked" | "queued" | "working" | "checking" | "in_review" | "landing" | "landed" | "stuck" | "paused";

/** CardStage is a card's stage, with what explains it. */
export interface CardStage {
  project: string;
  card: string;
  title: string;
  stage: Stage;
  /** WaitsFor are the keys of the cards that block it. */
  waits_for: string[];
  /** Queued is set while the card is in the queue. Agent is then whom it is for, and Land is set if it needs no review. */
  queued?: boolean;
  agent?: string;
  land?: boolean;
  /** Place counts from 1 among the cards whose stage is StageQueued. */
  place?: number;
  /** Returns counts how often a failed check went back to the agent. */
  returns?: number;
  /** Reason says why it is stuck or paused, and RunID names the run that failed, if one did. */
  reason?: string;
  run_id?: string;
  /** InLanding is set if the stage comes from the card's landing. */
  in_landing?: boolean;
  /** Since is when it came to this stage, if that is known. */
  since?: string;
}

/** Queue is a project's queue. A card leaves it when it has landed. */
export interface Queue {
  /** Cards are in the order in which they were queued. */
  cards: CardStage[];
  /** Slots is how many of them are worked on at once. */
  slots: number;
  /** Paused says why no card starts, if that is so. */
  paused?: string;
}

/** QueueInput names the cards in the order in which to take them, and the agent as StartAgentInput does. */
export interface QueueInput {
  project: string;
  cards: string[];
  agent?: string;
  argv?: string[];
  command?: string;
  /** Message follows each card in its first prompt. */
  message?: string;
  /** Setup, NoSetup and Base are as in CreateWorktreeInput. The base is settled when the cards are queued. */
  setup?: string;
  no_setup?: boolean;
  base?: string;
  /** Land lands each card once its checks pass, with no review. */
  land?: boolean;
}

/** QueueCardsRef names cards in the queue. */
export interface QueueCardsRef {
  project: string;
  cards?: string[];
}

/** QueueSlotsInput sets how many of a project's queued cards are worked on at once. */
export interface QueueSlotsInput {
  project: string;
  slots: number;
}

/** CallKind says what was asked for. */
export type CallKind = "command" | "action" | "tool" | "permission" | "connection";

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
  /** Edits are the changes that an agent's own tool would make. Arguments has them too, as text. */
  edits?: FileEdit[];
  /** Reason is the caller's own claim. */
  reason?: string;
  /** Needs are what it asks for beyond the sandbox, and Need is their names in one string. */
  needs?: Need[];
  need?: string;
  /** ForRun is the run that waits for the answer, if it has already started. */
  for_run?: string;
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
  /** ForCard makes a command's "Always" hold only for the request's card, until that is done or deleted. */
  for_card?: boolean;
  /** Everywhere makes "Always" hold in all projects. */
  everywhere?: boolean;
  /** RunNow starts the run even though no call is waiting. */
  run_now?: boolean;
}

/** Answered says what came of an answer. */
export interface Answered {
  run_id: string;
  started: boolean;
  /** Continued is the run that was waiting for this answer, if it had already started. */
  continued?: string;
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
export type Ruling = "once" | "always" | "denied" | "expired" | "accepted" | "declined" | "edited" | "override" | "let_out" | "undone" | "redone";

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
  /** Outside lets the command leave the sandbox. */
  outside?: boolean;
}

/** RuleScope is where a rule is kept. */
export type RuleScope = "project" | "private" | "line" | "global" | "card";

/** RuleState says whether a rule is in force. */
export type RuleState = "active" | "waiting" | "held";

/** RuleEntry is a rule as the rules screen shows it. */
export interface RuleEntry {
  id: string;
  rule: Rule;
  scope: RuleScope;
  state: RuleState;
  /** Card is the id of the card that the entry is for, and ends with. */
  card?: string;
  /** Declined is set for a waiting or held rule whose change the owner has declined. */
  declined?: boolean;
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
  /** Everywhere keeps the rule on this machine, for all projects. */
  everywhere?: boolean;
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
  /** Widths are the rules to choose from for each rule of Offer, that rule first. */
  widths?: RuleWidth[];
  /** Private is set when the offer looks like it holds a credential, and stays out of the project. */
  private?: boolean;
  /** Sandbox says where the line would run. */
  sandbox?: Confinement;
  /** Problems are the faults in the allowlist and actions files. Only a check sets them. */
  problems?: Problem[];
}

/** RuleWidth is one way for "Always" to cover a command. To choose it, send its rule in the answer. */
export interface RuleWidth {
  /** Offer is the index, in the verdict's Offer, of the rule that this one can stand in for. */
  offer: number;
  rule: Rule;
  /** Private is set for a rule that is of no use to a team, such as an exact one. It stays out of the project. */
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
  /** Background is set while processes that a finished run left behind still live. StopRun ends them. */
  background?: boolean;
  /** Sandbox says where its processes ran. It is empty for a call that starts none. */
  sandbox?: Confinement;
  /** Blocked is what the sandbox seems to have refused it. */
  blocked?: Block[];
  /** Exits are the first of its commands that left the sandbox. */
  exits?: Exit[];
  /** WaitsFor names what a running run has asked the owner for, such as a host. */
  waits_for?: string;
  /** Changes is set once a confined run has ended, if something changed meanwhile. */
  changes?: RunChanges;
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
  /** Sandbox says where it ran. Blocked says what the sandbox seems to have refused, and how to ask for it. */
  sandbox?: Confinement;
  blocked?: string;
  /** Changed names the first paths that changed while a confined run ran. It is a pointer so that results stay comparable. */
  changed?: string[];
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

/** Confinement says where a line runs. */
export type Confinement = "inside" | "partly" | "outside";

/** Sandbox is the state of one project's sandbox. Runs are confined while it is both enabled and available. */
export interface Sandbox {
  enabled: boolean;
  /** Available is the result of the self-test. If that failed, Reason gives the cause and Remedy what to do. */
  available: boolean;
  reason: string;
  remedy?: string;
  /** Decided is false until the owner has turned the sandbox on or declined it. */
  decided: boolean;
  grants: Grant[];
}

/** SandboxInput turns a project's sandbox on or off. */
export interface SandboxInput {
  project: string;
  enabled: boolean;
  /** Hosts are kept for the project once the sandbox is on. Each is the Host of a HostOffer. */
  hosts?: string[];
}

/** HostOffer is a host, or localhost:PORT, that the project's ordinary work is likely to need. */
export interface HostOffer {
  host: string;
  /** Tools are the programs that are configured with it. */
  tools: string[];
}

/** NeedKind is a kind of thing that a confined run does not have unless the owner grants it. */
export type NeedKind = "host" | "address" | "port" | "folder" | "sign-in" | "outside";

/** Need is one thing beyond the sandbox. */
export interface Need {
  kind: NeedKind;
  name: string;
}

/** Grant is a need that the owner has allowed for good. */
export interface Grant {
  need: Need;
  /** Everywhere is set for a grant that holds in all projects. */
  everywhere: boolean;
  kept_at: string;
}

/** GrantInput names a grant. To keep one, the need's kind may be left empty, and is then told from its name. */
export interface GrantInput {
  project: string;
  need: Need;
  everywhere?: boolean;
}

/** Block is something that the sandbox seems to have refused a run. */
export interface Block {
  need: Need;
  /** Evidence is the line of output that suggests it. It is empty where the refusal is certain. */
  evidence?: string;
}

/** ForwardedPort is a server that listens inside a working tree's sandbox. */
export interface ForwardedPort {
  project: string;
  /** Cwd is the working tree, and Card the card that it belongs to or that started the latest run there. */
  cwd: string;
  card?: string;
  /** Inside is the number that runs use, and Owner the one at which it answers on the owner's localhost. */
  inside: number;
  owner: number;
}

/** Exit is a command of a confined run that left the sandbox. */
export interface Exit {
  command: string;
  /** AllowedBy is the owner, or the rule that let it out. */
  allowed_by: string;
  /** ExitCode is missing if the command had not ended when its run did. */
  exit_code?: number;
}

/** Secret is a name in the keychain. */
export interface Secret {
  name: string;
  /** Project is empty for a secret of all projects. */
  project?: string;
  updated_at: string;
  /** Origin is absent for a secret that version 0.1.0 stored. */
  origin?: SecretOrigin;
  /** Weak is set once the value has been read, if it is too short or too common a word to be masked in output. */
  weak?: boolean;
  /** UsedBy are the servers of the project asked about that refer to it. */
  used_by: string[];
}

/** SecretOrigin says how a secret came to be stored. */
export type SecretOrigin = "owner" | "entry";

/** SecretRef names a secret. Without Project it is the one for all projects. */
export interface SecretRef {
  project?: string;
  name: string;
}

/** SetSecretInput stores a value. Without Project it serves all projects. */
export interface SetSecretInput {
  project?: string;
  name: string;
  value: string;
}

/** KeychainState says whether secrets can be read and stored now. */
export interface KeychainState {
  available: boolean;
  /** Error gives the cause and the next step. */
  error?: string;
}

/** ServerRef names a server of a project. */
export interface ServerRef {
  project: string;
  name: string;
}

/** ServerList is the merged list: one winning entry per name, sorted, without the built-in server. */
export interface ServerList {
  servers: Server[];
  /** Problems include warnings. */
  problems: Problem[];
}

/** Transport is how a server is reached. */
export type Transport = "stdio" | "http" | "sse";

/** ServerState is where a server stands. */
export type ServerState = "off" | "waiting" | "needs_secret" | "needs_sign_in" | "connecting" | "connected" | "failed";

/** Server is a row of the table. */
export interface Server {
  name: string;
  transport: Transport;
  /** Enabled reflects the disable flags alone. */
  enabled: boolean;
  /** Source is the file that holds the entry: relative if it is in the project, else absolute. */
  source: string;
  /** Command, Args and URL have path variables resolved, and secrets not. */
  command: string;
  args: string[];
  url: string;
  origin: ServerOrigin;
  /** Shadows are the entries of the same name that this one replaces, nearest first. */
  shadows: ServerOrigin[];
  /** DisabledBy is the file that switches it off, when that is not its own entry. */
  disabled_by?: string;
  /** Spec is the entry as written, to fill the form. A token in it reads [secret]. */
  spec: ServerSpec;
  state: ServerState;
  accepted: boolean;
  /** Digest names exactly what acceptance would cover. */
  digest: string;
  shared: boolean;
  /** ToolCount leaves out what the filters hide. */
  tool_count: number;
  error?: string;
  remedy?: Remedy;
  /** Secrets are the values that the server would receive. Show them before accepting. */
  secrets: SecretUse[];
  warnings: string[];
  /** SignedIn is set while the keychain holds OAuth tokens for it. */
  signed_in?: boolean;
}

/** ServerOrigin is a place where an entry is written. */
export interface ServerOrigin {
  /** Label is for people, such as "Cursor (project)". */
  label: string;
  file: string;
  line?: number;
  /** Destination is set if the app writes that file. Other tools' files are only read. */
  destination?: Destination;
}

/** RemedyKind says which button goes with a Remedy. */
export type RemedyKind = "accept" | "edit" | "set_secret" | "sign_in" | "reconnect";

/** Remedy is the one thing to do next about a server. */
export interface Remedy {
  kind: RemedyKind;
  /** Text is a sentence. */
  text: string;
  /** Secret is the name to set, for RemedySetSecret. */
  secret?: string;
}

/** SecretSource says where a value comes from. */
export type SecretSource = "project_keychain" | "keychain" | "env_file" | "environment" | "file" | "default" | "missing";

/** SecretUse is a variable that an entry refers to. It never carries the value. */
export interface SecretUse {
  name: string;
  source: SecretSource;
  /** Description and Options come from a VS Code input. */
  description?: string;
  options?: string[];
}

/** ServerDetail is what the inspector shows. */
export interface ServerDetail {
  server: Server;
  tools: ServerTool[];
  /** Stderr is the end of what the server printed outside the protocol, with secrets masked. */
  stderr: string;
  /** Implementation is the name and version that the server gave. */
  implementation?: string;
}

/** ServerTool is a tool of a connected server. */
export interface ServerTool {
  name: string;
  /** SharedName is what agents call it: <server>__<tool>. */
  shared_name: string;
  description: string;
  /** InputSchema is a JSON Schema. */
  input_schema: unknown;
  /** InputSchemaJSON is the same schema as text, for a reader that would round its large numbers. */
  input_schema_json?: string;
  decision: Decision;
  /** Changed is set when it was allowed, but asks again because its description or schema changed. */
  changed?: boolean;
  /** Filtered is set when allowedTools or disallowedTools hides it. It cannot be called. */
  filtered?: boolean;
}

/** AcceptServerInput carries the Digest of the Server that was shown. */
export interface AcceptServerInput {
  project: string;
  name: string;
  digest: string;
}

/** ShareServerInput switches sharing on or off. */
export interface ShareServerInput {
  project: string;
  name: string;
  shared: boolean;
}

/** ToolDecisionInput sets one or several tools, by their own names. */
export interface ToolDecisionInput {
  project: string;
  server: string;
  tools: string[];
  decision: Decision;
}

/** TryToolInput is a call from the inspector's form. */
export interface TryToolInput {
  project: string;
  server: string;
  tool: string;
  arguments: Record<string, unknown>;
  /** ArgumentsJSON is the arguments as the text of a JSON object, whose numbers are sent digit for digit. If it is set, Arguments is not used. */
  arguments_json?: string;
}

/** ToolResult is a tool's answer, with secrets masked. */
export interface ToolResult {
  run_id: string;
  duration_ms: number;
  is_error: boolean;
  content: ToolContent[];
  structured?: unknown;
  /** StructuredJSON is Structured as indented text, for a reader that would round its large numbers. */
  structured_json?: string;
}

/** ToolContent is one block of a result. */
export interface ToolContent {
  /** Type is "text", "image", "audio", "resource" or "resource_link". */
  type: string;
  text?: string;
  /** Data is base64. */
  data?: string;
  mime_type?: string;
  uri?: string;
}

/** ServerSignIn is the authorization server's page. It is always http or https. */
export interface ServerSignIn {
  url: string;
}

/** ServerSpec is an entry in one spelling, with its variables unexpanded. */
export interface ServerSpec {
  transport: Transport;
  disabled?: boolean;
  command?: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** UnsetEnv are the variables that the entry sets to null. */
  unset_env?: string[];
  /** ForwardEnv are passed on under their own names, if they are set. */
  forward_env?: string[];
  env_file?: string;
  url?: string;
  headers?: Record<string, string>;
  /** HeadersHelper is a shell command that prints further headers as JSON. */
  headers_helper?: string;
  oauth?: ServerOAuth;
  /** TimeoutMS limits a tool call, and StartupTimeoutMS connecting; zero is the default. */
  timeout_ms?: number;
  startup_timeout_ms?: number;
  /** AllowedTools, when absent, allows all; when empty, none. */
  allowed_tools?: string[];
  disallowed_tools?: string[];
}

/** ServerOAuth is needed only where the authorization server does not register clients by itself. */
export interface ServerOAuth {
  client_id?: string;
  client_secret?: string;
  callback_port?: number;
  scopes?: string[];
}

/** Destination is a list that the app writes. */
export type Destination = "project" | "user" | "private";

/** ServerEditKind says what an edit does. */
export type ServerEditKind = "put" | "remove" | "disable" | "enable";

/** ServerEdit is one unsaved change. */
export interface ServerEdit {
  kind: ServerEditKind;
  name: string;
  /** Spec goes with ServerPut. A value that still reads [secret] keeps what the replaced entry holds. */
  spec?: ServerSpec;
  /** Replace names the server being edited. If it is renamed or moved, its old entry is removed. */
  replace?: string;
  /** Destination may be left out: an entry of ours then stays where it is, one that needs the keychain goes to the private list, and any other new one to .mcp.json. For a mask it may be "user", which masks the name in all projects. */
  destination?: Destination;
}

/** ServerDraft is a batch of edits, applied in order. */
export interface ServerDraft {
  project: string;
  edits: ServerEdit[];
  /** Marked holds the IDs of the preview's Values that the owner wants in the keychain. */
  marked?: string[];
  /** Digest comes from the preview. Saving is refused as a conflict if the files have changed since. */
  digest?: string;
}

/** ServerPreview is what saving a draft would do. It holds no token. */
export interface ServerPreview {
  files: ServerFileDiff[];
  /** Secrets are the tokens that would move to the keychain. */
  secrets: MovedSecret[];
  warnings: string[];
  digest: string;
  /** Values are what the entries would hold in plain text unless it is marked. */
  values: PlainValue[];
  /** Deleted names the secrets that would leave the keychain, because no server refers to them any more. */
  deleted: string[];
  /** SignedOut names the servers whose OAuth sign-in would be deleted. */
  signed_out: string[];
}

/** PlainValue is a value in an entry that the owner may mark as secret. */
export interface PlainValue {
  /** ID stays the same for as long as the value and its place do. */
  id: string;
  server: string;
  /** Field says where it is, such as "env REGION". */
  field: string;
  /** Text has its recognised tokens masked. It reads [secret] once the value is marked. */
  text: string;
}

/** ServerFileDiff is the change to one list. */
export interface ServerFileDiff {
  destination: Destination;
  file: string;
  /** Diff is a unified diff. */
  diff: string;
}

/** MovedSecret is a token that a reference replaces. */
export interface MovedSecret {
  /** Name is the keychain's name for it; the entry gets ${Name}. */
  name: string;
  server: string;
  /** Field says where it was, such as "header Authorization". */
  field: string;
}

/** ParseServersInput is the text of the code editor: a whole file, a map of entries, or one entry. */
export interface ParseServersInput {
  text: string;
}

/** ParsedServers are the entries that could be read, and the faults in the others. */
export interface ParsedServers {
  servers: ParsedServer[];
  marks: TextMark[];
}

/** ParsedServer becomes a ServerPut. */
export interface ParsedServer {
  /** Name is a guess when the text is one entry without a name. */
  name: string;
  spec: ServerSpec;
  /** HasToken is set when saving would move a token to the keychain. */
  has_token: boolean;
  /** Destination is the one to offer first. */
  destination: Destination;
}

/** TextMark is a fault at a place in pasted text. Line and Column count from 1, the column in characters. */
export interface TextMark {
  line: number;
  column: number;
  message: string;
  warning?: boolean;
}

/** InheritedSource is another tool whose user-level servers can be inherited. */
export interface InheritedSource {
  /** ID is the name of the setting, such as inheritClaudeCodeMcps. */
  id: string;
  /** Tool is its name, such as "Claude Code". */
  tool: string;
  enabled: boolean;
  /** Files are those of its files that exist. */
  files: string[];
  servers: InheritedServer[];
  problems: Problem[];
}

/** InheritedServer is an entry in the preview. */
export interface InheritedServer {
  name: string;
  transport: Transport;
  enabled: boolean;
  /** Target is the command line or the URL, with tokens masked. */
  target: string;
  /** ShadowedBy labels the later source that would win over it. */
  shadowed_by?: string;
}

/** InheritInput flips the switch of an InheritedSource. */
export interface InheritInput {
  id: string;
  enabled: boolean;
}

/** TerminalState is what a terminal agent is doing. */
export type TerminalState = "working" | "idle" | "waiting";

/** TerminalAgent is one session of an agent that the owner started. */
export interface TerminalAgent {
  id: string;
  project: string;
  /** Agent is its kind, as `runboard connect` names it. */
  agent: string;
  /** Name tells two of a kind apart, as in "Codex" and "Codex 2". Its runs are recorded under it. */
  name: string;
  /** Dir is the checkout or worktree that it works in. */
  dir: string;
  /** Card is the one that it claimed, or whose worktree it is in. */
  card?: string;
  state: TerminalState;
  /** Request is set while it waits for the answer to one of Runboard's requests. An agent that waits without one has asked in its own terminal, and Asks says about what, if that is known. */
  request?: string;
  asks?: string;
  since: string;
}

/** AgentActivity is what a hook has seen. */
export type AgentActivity = "opened" | "turn_began" | "working" | "asking" | "turn_ended" | "interrupted" | "closed";

/** AgentReport is one event of a terminal agent's session. */
export interface AgentReport {
  project: string;
  dir: string;
  agent: string;
  session: string;
  activity: AgentActivity;
  asks?: string;
  /** Card is set when the agent has tried to claim that card under the name Claim, or with no name to release it. */
  card?: string;
  claim?: string;
}

/** ToolsInput names a folder of a project or of a worktree. Without Dir it is the project's root. */
export interface ToolsInput {
  project: string;
  dir?: string;
}

/** AllowToolsInput is the owner's choice for one project. */
export interface AllowToolsInput {
  project: string;
  allowed: boolean;
}

/** Tools are what a folder selects. */
export interface Tools {
  allowed: boolean;
  /** Path has the folders of programs, in the order in which they are searched. */
  path: string[];
  /** Managers are direnv and mise, each with the file that it would load as its Path. */
  managers: Program[];
}

/** ReviewInput asks what waits in a project. */
export interface ReviewInput {
  project: string;
  /** Reread reads every file again first, without waiting for the watchers. */
  reread?: boolean;
}

/** Review is everything that waits for acceptance in a project. */
export interface Review {
  changes: Change[];
  problems: Problem[];
  /** Declined are the changes that the files still hold and the owner has set aside. They are not among Changes. */
  declined?: Change[];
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

/** RunChanges sums up what changed in a working tree while a confined run ran. */
export interface RunChanges {
  /** Files counts the changed paths of the working tree, and Git those of its git data. */
  files: number;
  git: number;
  /** First are the first few of them, the working tree's before git's. */
  first: string[];
  state: UndoState;
  /** Error says why the changes are not known. */
  error?: string;
}

/** UndoState is how far a run's changes have been taken back. */
export type UndoState = "none" | "partly" | "whole";

/** ChangesInput asks for the first changes of a run. The limit is 500 unless given. */
export interface ChangesInput {
  run_id: string;
  limit?: number;
}

/** ChangeList is what changed during a run, and what the owner has done about it. */
export interface ChangeList {
  paths: ChangedPath[];
  total: number;
  /** Dropped is set once the run's snapshot has made room for newer ones. Then it cannot be undone. */
  dropped: boolean;
  /** Steps are the run's undos and redos, oldest first. */
  steps: UndoStep[];
}

/** ChangedPath is a file, a link, a ref, or a folder, whose path ends in a slash. */
export interface ChangedPath {
  path: string;
  /** How is "added", "modified" or "deleted". */
  how: string;
  git: boolean;
  /** Held is set if an undo is already known to leave this path. */
  held?: LeftReason;
}

/** LeftReason says why an undo leaves a path as it is. */
export interface LeftReason {
  /** Code is changed_since, shared, unobserved, in_the_way, not_kept, not_empty or failed. */
  code: string;
  message: string;
  /** Forcible is set if a forced undo would put the path back. */
  forcible: boolean;
}

/** ChangeRef names a change by its position in a ChangeList, counted from 0. */
export interface ChangeRef {
  run_id: string;
  position: number;
}

/** ChangeDiff shows one change, with known secrets masked. */
export interface ChangeDiff {
  /** Patch is a unified diff. It is empty where there are no lines to show. */
  patch: string;
  /** Notes say what the patch cannot, such as that a mode changed or that a file is binary. */
  notes: string[];
}

/** UndoInput names a run, or an earlier undo by its own id. */
export interface UndoInput {
  run_id: string;
  /** Force also replaces what has changed since. */
  force?: boolean;
}

/** Undone is the outcome of an undo. A path that needed no change is in neither list. */
export interface Undone {
  restored: string[];
  left: string[];
  /** Reasons has an entry for each path that was left. */
  reasons: Record<string, LeftReason>;
  /** UndoID is the id by which this undo can be undone. It is empty if nothing was restored. */
  undo_id?: string;
}

/** UndoStep records one undo of a run, or of an earlier step. */
export interface UndoStep {
  id: string;
  run_id: string;
  at: string;
  by: string;
  /** Redo is set if it brought the run's changes back, rather than took them away. */
  redo: boolean;
  forced: boolean;
  restored: number;
  /** Whole is set if it left nothing, and neither did the step that it undid. */
  whole: boolean;
  /** Reversed is set once it has been undone itself. */
  reversed: boolean;
}

/** WorkInput names a card. With SinceLook, its files are compared with what the owner last saw. */
export interface WorkInput {
  project: string;
  card: string;
  since_look?: boolean;
}

/** Work is the difference between two trees of a card. */
export interface Work {
  /** From is the earlier tree, and To has the files as they are. Both are empty if there is nothing to compare, and Note says why. */
  from: string;
  to: string;
  /** Stamp is what GetWorkStamp answered just before the files were read. */
  stamp: string;
  /** Dir is the folder that the files' paths start from. */
  dir: string;
  /** Files are the first of Total. */
  files: WorkFile[];
  total: number;
  /** WholeTotal counts the files of the whole change, and NewFiles those that changed since the last look. */
  whole_total: number;
  new_files: number;
  /** LookedAt is when the owner last looked, if that can still be compared with. */
  looked_at?: string;
  /** Uncommitted counts the files that CommitWork would commit. */
  uncommitted: number;
  /** ClaimedAt is set for a card without a worktree, and FinishedAt once that card is done. */
  claimed_at?: string;
  finished_at?: string;
  /** Others are the cards that were worked on in the same folder in that time. */
  others: Neighbour[];
  /** Reverted is the file that UndoRevert would put back. */
  reverted?: string;
  /** Note is something that the reader must know to judge the comparison. */
  note?: string;
}

/** Neighbour is another card whose work went into the same folder. */
export interface Neighbour {
  card: string;
  assignee?: string;
}

/** WorkFile is one changed file. */
export interface WorkFile {
  path: string;
  /** OldPath is set for a renamed file. */
  old_path?: string;
  /** Status is added, deleted, modified or renamed. */
  status: string;
  /** OldObject and Object are git's ids of the content before and after, and OldMode and Mode its file modes. A missing side has none. */
  old_object?: string;
  object?: string;
  old_mode?: string;
  mode?: string;
  added: number;
  removed: number;
  binary?: boolean;
  generated?: boolean;
  /** Hunks is a unified diff without its file header. It is empty if no line changed, or if it is too large to show. */
  hunks?: string;
}

/** WorkContentInput names one side of a changed file by its object. Image asks for bytes in place of text. */
export interface WorkContentInput {
  project: string;
  card: string;
  object: string;
  image?: boolean;
}

/** WorkContent is a file's text, or an image as a data URL. */
export interface WorkContent {
  text?: string;
  image?: string;
  bytes: number;
}

/** WorkView names the comparison that the owner has on screen, by the trees of its Work. */
export interface WorkView {
  project: string;
  card: string;
  from?: string;
  to?: string;
}

/** WorkNotes is what the owner has noted on a card's work. */
export interface WorkNotes {
  /** Viewed gives, by path, the object that a file had when it was marked. For a deleted file that is empty. */
  viewed: Record<string, string>;
  /** Comments are placed on the lines of the view that was named. */
  comments: Comment[];
}

/** MarkViewedInput sets or clears a file's mark. */
export interface MarkViewedInput {
  project: string;
  card: string;
  path: string;
  object?: string;
  viewed: boolean;
}

/** RevertWorkInput takes back one file of a view, or the Hunk with that number, counted from 1. */
export interface RevertWorkInput {
  view: WorkView;
  path: string;
  hunk?: number;
}

/** CommitWorkInput commits the files of a view. */
export interface CommitWorkInput {
  view: WorkView;
  message: string;
}

/** CommentState is how far a comment has come. */
export type CommentState = "draft" | "open" | "addressed";

/** Comment is the owner's remark on some lines, or, with no Path, on the work as a whole. */
export interface Comment {
  id: string;
  text: string;
  state: CommentState;
  /** Path, Line and EndLine say where the lines are now. With Old, they count in the earlier of the two trees. */
  path?: string;
  line?: number;
  end_line?: number;
  old?: boolean;
  /** Quote is the lines as they were when it was written, and Outdated is set if they have changed since. */
  quote?: string;
  outdated?: boolean;
  /** Closed is set if the owner marked it as addressed. */
  closed?: boolean;
  at: string;
}

/** AddCommentInput comments on lines of a view. With Old, they are lines of its earlier tree. */
export interface AddCommentInput {
  view: WorkView;
  path: string;
  line: number;
  end_line?: number;
  old?: boolean;
  text: string;
}

/** EditCommentInput rewords a draft, closes a comment (State addressed), or makes it a draft again on the lines that it has in View. */
export interface EditCommentInput {
  view: WorkView;
  id: string;
  text?: string;
  state?: CommentState;
}

/** CommentRef names a comment. */
export interface CommentRef {
  project: string;
  card: string;
  id: string;
}

/** RequestChangesInput sends the drafts, with a Summary if there is one. The view becomes the owner's last look. */
export interface RequestChangesInput {
  view: WorkView;
  summary?: string;
}

/** ChangesRequested is the outcome. Told is set if the card's agent was given the comments as a message. Any agent finds them in get_card. */
export interface ChangesRequested {
  comments: number;
  told: boolean;
}

/** Worktree is a card's own checkout. */
export interface Worktree {
  card: string;
  dir: string;
  branch: string;
  /** Base is the branch that it started from, and merges into. */
  base: string;
  /** Unprepared is set until it has its submodules and included files, and its set-up has started. */
  unprepared?: boolean;
  /** Setup names the action that prepares it, and SetupRun is its latest run. */
  setup?: string;
  setup_run?: string;
  /** Merged is set while all of its work has landed. New work clears it. */
  merged?: boolean;
  /** LandedAt is the commit that its last landing left it at. */
  landed_at?: string;
  /** Warning says which of its submodules or included files it did not get. */
  warning?: string;
}

/** CreateWorktreeInput gives a card a worktree. */
export interface CreateWorktreeInput {
  project: string;
  card: string;
  /** Setup names the action that prepares it. By default that is the project's install action, and with NoSetup none. */
  setup?: string;
  no_setup?: boolean;
  /** Base is the branch that it starts from. By default that is the branch of the project's root. */
  base?: string;
}

/** CardDiff is all that a worktree holds and its base does not: committed, uncommitted and untracked. */
export interface CardDiff {
  /** Tree identifies the files as they were compared. */
  tree: string;
  /** Files are the first of Total. */
  files: FileChange[];
  total: number;
  /** Missing are the required checks that have no fresh pass. */
  missing: Check[];
}

/** FileChange is one file of a diff. */
export interface FileChange {
  path: string;
  /** Status is added, deleted or modified. */
  status: string;
  added: number;
  removed: number;
  binary?: boolean;
  /** Patch is empty when it is too large to show. */
  patch?: string;
}

/** MergeInput merges a card's worktree. With Tree set, it is refused if the files are no longer those. */
export interface MergeInput {
  project: string;
  card: string;
  tree?: string;
}

/** Merge is the outcome of a merge. When Merged is false, nothing was changed and Reason says why. */
export interface Merge {
  merged: boolean;
  reason?: string;
  /** Conflict is set when both sides changed Files. Otherwise Files are those in the way. */
  conflict?: boolean;
  files: string[];
  missing: Check[];
}

/** RemoveWorktreeInput removes a card's worktree. */
export interface RemoveWorktreeInput {
  project: string;
  card: string;
  /** Discard is the Confirm of an earlier answer, and agrees to lose the files that it listed. */
  discard?: string;
}

/** Removal is the outcome. When Removed is false, Files would be lost and Confirm agrees to that. */
export interface Removal {
  removed: boolean;
  files: string[];
  confirm?: string;
  /** KeptBranch names the branch if it stays, because it has commits that are not merged. */
  kept_branch?: string;
}

/** WorktreeOptionsInput optionally names a folder of the checkout that the owner is in. Without it, that is the checkout from which they last opened the project. */
export interface WorktreeOptionsInput {
  project: string;
  from?: string;
}

/** WorktreeOptions are the choices for a new worktree. */
export interface WorktreeOptions {
  /** Base is the branch of the checkout that the owner is in. It is empty if that is on no branch. */
  base: string;
  /** Branches are the local ones, the latest first, without those of cards. */
  branches: string[];
  /** Install names the action that runs by itself in a new worktree. */
  install?: string;
  /** InstallOffer is an action that could be Install, where the project has none. */
  install_offer?: Action;
  /** IncludeOffer are ignored files of local settings, such as .env, that .worktreeinclude does not name. */
  include_offer: string[];
}

/** IncludeInput names files from the project's root. */
export interface IncludeInput {
  project: string;
  files: string[];
}

/** WorktreeUpdate is the outcome of bringing a base's new commits into a worktree. When Updated is false, nothing was changed and Reason says why. */
export interface WorktreeUpdate {
  /** Updated is also set when the worktree lacked nothing. */
  updated: boolean;
  commits: number;
  reason?: string;
  /** Files are those in conflict or in the way, or else those that changed. */
  files: string[];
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
  /** OpenFolder opens a card's worktree, or the project if it has none, in the owner's editor or terminal. */
  "app.openFolder": { input: OpenFolderInput; output: None };
  "board.get": { input: ProjectRef; output: Board };
  /** GetBoardChanges is GetBoard for a screen that has an earlier answer. */
  "board.changes": { input: BoardChangesInput; output: BoardChanges };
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
  /** ListDeletedCards answers the cards that RestoreCard can bring back, newest first. */
  "cards.deleted": { input: ProjectRef; output: DeletedCard[] };
  /** MoveAfterRuns makes a move once some runs have passed, whether or not a screen is still open. */
  "cards.moveAfterRuns": { input: MoveAfterRunsInput; output: None };
  /** ListWaitingMoves spans all open projects. A move that has ended stays listed until it is dropped. */
  "cards.waitingMoves": { input: None; output: WaitingMove[] };
  /** DropWaitingMove cancels a card's waiting move, or dismisses one that has ended. */
  "cards.dropWaitingMove": { input: CardRef; output: None };
  /** ListQuestions spans all open projects. */
  "cards.questions": { input: None; output: OpenQuestion[] };
  "cards.answer": { input: AnswerQuestionInput; output: None };
  "connect.list": { input: ProjectRef; output: Connection[] };
  /** PreviewConnection writes nothing. It is the owner's because it shows personal settings. */
  "connect.preview": { input: ConnectInput; output: ConnectPreview };
  /** ApplyConnection needs the Digest of a preview that still holds. Connecting opens the project. */
  "connect.apply": { input: ConnectInput; output: None };
  /** ListAwaitedAgents gives a project's newly connected agents, until StopAwaitingAgents. These three take the project's root. */
  "connect.awaited": { input: ProjectRef; output: AwaitedAgent[] };
  /** ListFirstCommands gives the first command of each awaited agent that has run one. */
  "connect.firstCommands": { input: ProjectRef; output: FirstCommand[] };
  "connect.stopAwaiting": { input: ProjectRef; output: None };
  /** RunDoctor may bring up the keychain's unlock dialog. */
  "connect.doctor": { input: ProjectRef; output: Diagnosis };
  "agents.list": { input: ProjectRef; output: AgentChoices };
  /** StartAgent returns while the agent is still starting. */
  "agents.start": { input: StartAgentInput; output: Conversation };
  /** ListCardAgents answers, by card key, how each card's latest conversation stands. */
  "conversations.states": { input: ProjectRef; output: Record<string, CardAgent> };
  /** ListConversations answers a card's, newest first. They hold other agents' addresses, so only the owner may read them. */
  "conversations.list": { input: CardRef; output: Conversation[] };
  "conversations.transcript": { input: TranscriptInput; output: Transcript };
  /** ReplyToAgent waits for the end of a turn in progress, and resumes a conversation that has ended. */
  "conversations.reply": { input: ReplyInput; output: None };
  /** WithdrawMessage takes back a message that is queued or unsent. It fails if the agent has been given it. */
  "conversations.withdraw": { input: ReplyInput; output: None };
  /** InterruptAgent ends the turn, with its commands and requests, and keeps the agent. */
  "conversations.interrupt": { input: CardRef; output: None };
  /** StopAgent returns once the agent and all that it started are gone. What was queued becomes unsent. */
  "conversations.stop": { input: CardRef; output: None };
  /** ReconnectAgent starts the agent again on the same conversation, with the servers as they are now. */
  "conversations.reconnect": { input: CardRef; output: None };
  /** SetAgentOption changes an option of a card's latest conversation: at once, or else when its agent resumes. A model, an effort, or a mode in which the agent still asks is remembered for its next conversations. */
  "conversations.setOption": { input: OptionInput; output: None };
  /** ListAgentDefaults answers the options that can be remembered for an agent, as it last offered them. Value is the remembered choice, and is empty where the agent decides. */
  "agents.defaults": { input: AgentRef; output: AgentOption[] };
  /** SetAgentDefault remembers a choice for an agent's next conversations. An empty value forgets it. */
  "agents.setDefault": { input: AgentDefaultInput; output: None };
  /** AttachImage stores an image. The agent is given it with any message on that card that holds its mark. */
  "conversations.attach": { input: AttachInput; output: Attached };
  "conversations.image": { input: ImageRef; output: Image };
  "app.diagnostics": { input: None; output: Diagnostics };
  /** GetFindings reads the change, and runs nothing. No event follows an edit on disk, so a screen also watches GetWorkStamp. */
  "findings.get": { input: CardRef; output: Findings };
  /** RunOnBase starts a check on the card's base with the card's test files, and returns without waiting for it. */
  "findings.runOnBase": { input: RunOnBaseInput; output: None };
  "findings.stop": { input: CardRef; output: None };
  "guards.list": { input: ProjectRef; output: GuardList };
  "guards.save": { input: SaveGuardInput; output: None };
  "guards.delete": { input: GuardRef; output: None };
  /** TryGuard runs one guard, saved or not, on a command that is itself not run. */
  "guards.try": { input: TryGuardInput; output: GuardAnswer };
  /** ListLandings answers each card's latest landing, by card key. */
  "landings.list": { input: ProjectRef; output: Record<string, Landing> };
  /** ListStuckLandings answers those that wait for the owner, in all open projects, oldest first. */
  "landings.stuck": { input: None; output: Landing[] };
  "landings.preview": { input: CardRef; output: LandingPreview };
  /** LandCard queues a landing. A card that is on its way already keeps its place. */
  "landings.add": { input: LandInput; output: Landing };
  /** CancelLanding takes a card out of the queue or the inbox, or stops following its pull request. */
  "landings.cancel": { input: CardRef; output: None };
  /** RefreshLanding asks at once how a card's pull request stands. */
  "landings.refresh": { input: CardRef; output: Landing };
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
  "queue.get": { input: ProjectRef; output: Queue };
  /** QueueCards queues all of the cards or none, and returns at once. */
  "queue.add": { input: QueueInput; output: Queue };
  /** UnqueueCards takes cards out of the queue, and cancels their landing. An agent that is at work goes on. */
  "queue.remove": { input: QueueCardsRef; output: Queue };
  /** ResumeQueue ends a pause. Given cards, it gives those that are stuck or paused another try instead. */
  "queue.resume": { input: QueueCardsRef; output: Queue };
  "queue.setSlots": { input: QueueSlotsInput; output: Queue };
  /** ListStages answers, by key, the stage of each card that has one. */
  "cards.stages": { input: ProjectRef; output: Record<string, CardStage> };
  /** ListWaitingWork answers the cards that are in review, stuck or paused, in all open projects. Stuck landings are left to ListStuckLandings. */
  "cards.waitingWork": { input: None; output: CardStage[] };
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
  /** RestartRun presses the button of an action's run again. If that run is open, it is stopped once the new one may start. */
  "runs.restart": { input: RunRef; output: RunResult };
  /** GetSandbox runs the self-test if none has run since the app started. The project need not be open. */
  "sandbox.status": { input: ProjectRef; output: Sandbox };
  /** SetSandbox is the owner's switch. Turning it on runs the self-test again, and changes nothing if that fails. */
  "sandbox.set": { input: SandboxInput; output: Sandbox };
  /** TestSandbox runs the self-test again, as after the owner has applied a remedy. */
  "sandbox.test": { input: ProjectRef; output: Sandbox };
  /** SuggestHosts lists the hosts, not yet kept, of the project's remotes and the owner's package tools. */
  "sandbox.suggestHosts": { input: ProjectRef; output: HostOffer[] };
  "sandbox.keep": { input: GrantInput; output: None };
  "sandbox.remove": { input: GrantInput; output: None };
  /** ListPorts lists the servers that listen inside the sandboxes of all open projects. */
  "sandbox.ports": { input: None; output: ForwardedPort[] };
  /** ListSecrets gives the secrets for all projects, and those of Project if it is set. It does not touch the keychain. */
  "secrets.list": { input: ProjectRef; output: Secret[] };
  /** SetSecret reconnects the servers that use it. */
  "secrets.set": { input: SetSecretInput; output: None };
  "secrets.delete": { input: SecretRef; output: None };
  /** CheckKeychain may bring up the system's unlock dialog, and takes five seconds at most. */
  "secrets.keychain": { input: None; output: KeychainState };
  /** ListServers starts nothing and never waits for a connection or the keychain. */
  "servers.list": { input: ProjectRef; output: ServerList };
  /** InspectServer adds what is too large for the table: tools and stderr. */
  "servers.inspect": { input: ServerRef; output: ServerDetail };
  /** AcceptServer is refused as a conflict if the entry is no longer what was shown. */
  "servers.accept": { input: AcceptServerInput; output: None };
  /** ReconnectServer answers at once; the state follows in events. */
  "servers.reconnect": { input: ServerRef; output: None };
  /** ShareServer offers a server's tools to agents, or withdraws them. */
  "servers.share": { input: ShareServerInput; output: None };
  /** SetToolDecision makes tools ask, allow or deny, at once. */
  "servers.setToolDecision": { input: ToolDecisionInput; output: None };
  /** TryTool calls a tool for the owner and waits for it. It asks for no approval, but filters, deny, guards and the log apply. */
  "servers.tryTool": { input: TryToolInput; output: ToolResult };
  /** SignInServer begins an OAuth sign-in. The screen opens the address in a browser; the state follows in events. */
  "servers.signIn": { input: ServerRef; output: ServerSignIn };
  /** SignOutServer removes the server's OAuth tokens from the keychain. */
  "servers.signOut": { input: ServerRef; output: None };
  /** ParseServers reads pasted text in any dialect, JSON or TOML. It is cheap enough to call while typing. */
  "servers.parse": { input: ParseServersInput; output: ParsedServers };
  /** PreviewServers writes nothing. */
  "servers.preview": { input: ServerDraft; output: ServerPreview };
  /** SaveServers moves tokens to the keychain, writes the files and accepts the entries. With no keychain, a draft that holds a token is refused whole. */
  "servers.save": { input: ServerDraft; output: None };
  /** ListInherited rereads the user files of other tools, switched on or not: it is the preview. */
  "servers.inherited": { input: ProjectRef; output: InheritedSource[] };
  /** SetInherited applies to all projects. The servers that it brings still wait for acceptance. */
  "servers.setInherited": { input: InheritInput; output: None };
  /** ListTerminalAgents gives those of all open projects, oldest first. */
  "terminals.list": { input: None; output: TerminalAgent[] };
  /** ReportAgent is what `runboard hook` calls. It gives the agent as it then stands. */
  "terminals.report": { input: AgentReport; output: TerminalAgent };
  "projects.tools": { input: ToolsInput; output: Tools };
  /** AllowTools lets the project's tools take the place of the system's in runs that are not confined. */
  "projects.allowTools": { input: AllowToolsInput; output: None };
  "trust.review": { input: ReviewInput; output: Review };
  /** AcceptChanges is refused as a conflict if one of them is no longer what was shown. */
  "trust.accept": { input: ChangeRefs; output: Review };
  /** DeclineChanges sets changes aside by their content. They can still be accepted later. */
  "trust.decline": { input: ChangeRefs; output: Review };
  "undo.changes": { input: ChangesInput; output: ChangeList };
  "undo.diff": { input: ChangeRef; output: ChangeDiff };
  /** Undo puts back what changed during a run, or what an earlier undo replaced. */
  "undo.apply": { input: UndoInput; output: Undone };
  /** GetWork answers what a card has changed. No event follows an edit on disk, so a screen also watches GetWorkStamp. */
  "work.get": { input: WorkInput; output: Work };
  /** GetWorkStamp is cheap, and answers another text once a card's files have changed. */
  "work.stamp": { input: CardRef; output: string };
  /** GetWorkContent answers one side of a changed file in full. */
  "work.content": { input: WorkContentInput; output: WorkContent };
  /** GetWorkNotes answers the owner's viewed marks and comments. */
  "work.notes": { input: WorkView; output: WorkNotes };
  "work.markViewed": { input: MarkViewedInput; output: None };
  /** MarkSeen makes a tree the start of "since my last look". */
  "work.markSeen": { input: WorkView; output: None };
  /** RevertWork is refused as a conflict if the file is no longer as it was shown. */
  "work.revert": { input: RevertWorkInput; output: None };
  /** UndoRevert takes back a card's latest revert, unless the file has changed since. */
  "work.undoRevert": { input: CardRef; output: None };
  /** CommitWork commits a card's uncommitted files as they were shown, and answers the commit. */
  "work.commit": { input: CommitWorkInput; output: string };
  "comments.add": { input: AddCommentInput; output: Comment };
  "comments.edit": { input: EditCommentInput; output: None };
  "comments.delete": { input: CommentRef; output: None };
  /** RequestChanges sends all of a card's draft comments as one message. */
  "comments.send": { input: RequestChangesInput; output: ChangesRequested };
  /** ListWorktrees answers them by card key. */
  "worktrees.list": { input: ProjectRef; output: Record<string, Worktree> };
  "worktrees.create": { input: CreateWorktreeInput; output: Worktree };
  "worktrees.diff": { input: CardRef; output: CardDiff };
  "worktrees.merge": { input: MergeInput; output: Merge };
  "worktrees.remove": { input: RemoveWorktreeInput; output: Removal };
  "worktrees.options": { input: WorktreeOptionsInput; output: WorktreeOptions };
  /** IncludeInWorktrees adds files to the project's .worktreeinclude. */
  "worktrees.include": { input: IncludeInput; output: None };
  /** GetWorktreeBehind answers how many commits the base has that the card's worktree lacks. */
  "worktrees.behind": { input: CardRef; output: number };
  "worktrees.update": { input: CardRef; output: WorktreeUpdate };
}

/** The operations that only read, and so may be read again at any time. */
export type QueryOp =
  | "actions.list"
  | "app.status"
  | "app.settings"
  | "board.get"
  | "board.changes"
  | "board.search"
  | "cards.get"
  | "cards.deleted"
  | "cards.waitingMoves"
  | "cards.questions"
  | "connect.list"
  | "connect.preview"
  | "connect.awaited"
  | "connect.firstCommands"
  | "connect.doctor"
  | "agents.list"
  | "conversations.states"
  | "conversations.list"
  | "conversations.transcript"
  | "agents.defaults"
  | "conversations.image"
  | "app.diagnostics"
  | "findings.get"
  | "guards.list"
  | "landings.list"
  | "landings.stuck"
  | "landings.preview"
  | "projects.list"
  | "projects.suggest"
  | "projects.listFolder"
  | "projects.environment"
  | "checks.list"
  | "queue.get"
  | "cards.stages"
  | "cards.waitingWork"
  | "requests.pending"
  | "requests.history"
  | "rules.list"
  | "rules.check"
  | "runs.list"
  | "runs.get"
  | "runs.log"
  | "runs.search"
  | "sandbox.status"
  | "sandbox.suggestHosts"
  | "sandbox.ports"
  | "secrets.list"
  | "secrets.keychain"
  | "servers.list"
  | "servers.inspect"
  | "servers.parse"
  | "servers.preview"
  | "servers.inherited"
  | "terminals.list"
  | "projects.tools"
  | "trust.review"
  | "undo.changes"
  | "undo.diff"
  | "work.get"
  | "work.stamp"
  | "work.content"
  | "work.notes"
  | "worktrees.list"
  | "worktrees.diff"
  | "worktrees.options"
  | "worktrees.behind";

/** The topics that put each query out of date. A query that is absent has declared that none does. */
export const outdatedBy: Partial<Record<QueryOp, Topic[]>> = {
  "actions.list": ["actions", "trust", "runs"],
  "app.status": ["status", "runs", "requests", "projects", "servers"],
  "app.settings": ["status"],
  "board.get": ["board", "trust"],
  "board.changes": ["board", "trust"],
  "board.search": ["board"],
  "cards.get": ["board", "trust", "runs"],
  "cards.deleted": ["board"],
  "cards.waitingMoves": ["board", "projects"],
  "cards.questions": ["questions", "board", "projects"],
  "connect.list": ["connections"],
  "connect.awaited": ["connections"],
  "connect.firstCommands": ["connections", "runs"],
  "agents.list": ["projects"],
  "conversations.states": ["conversations", "requests", "questions"],
  "conversations.list": ["conversations", "requests", "questions", "servers", "connections"],
  "conversations.transcript": ["transcript"],
  "agents.defaults": ["conversations"],
  "findings.get": ["findings", "work", "worktrees", "actions"],
  "guards.list": ["guards", "trust"],
  "landings.list": ["landings"],
  "landings.stuck": ["landings", "projects", "worktrees"],
  "landings.preview": ["landings", "worktrees", "actions"],
  "projects.list": ["projects", "trust", "rules", "actions"],
  "projects.suggest": ["rules", "actions"],
  "projects.environment": ["rules", "actions"],
  "checks.list": ["checks", "runs", "board"],
  "queue.get": ["queue", "landings", "board"],
  "cards.stages": ["queue", "landings", "board"],
  "cards.waitingWork": ["queue", "landings", "board", "projects"],
  "requests.pending": ["requests"],
  "requests.history": ["requests", "trust", "rules", "actions", "board"],
  "rules.list": ["rules", "trust", "requests", "runs"],
  "rules.check": ["sandbox", "rules", "trust"],
  "runs.list": ["runs"],
  "runs.get": ["runs", "requests"],
  "sandbox.status": ["sandbox"],
  "sandbox.ports": ["sandbox"],
  "secrets.list": ["servers"],
  "servers.list": ["servers", "trust"],
  "servers.inspect": ["servers", "trust"],
  "servers.inherited": ["servers"],
  "terminals.list": ["terminals", "requests"],
  "projects.tools": ["rules"],
  "trust.review": ["trust"],
  "undo.changes": ["undo"],
  "work.get": ["work", "worktrees"],
  "work.stamp": ["runs", "conversations"],
  "work.notes": ["comments"],
  "worktrees.list": ["worktrees"],
  "worktrees.diff": ["worktrees", "conversations", "checks", "runs"],
  "worktrees.options": ["worktrees", "actions", "trust"],
  "worktrees.behind": ["worktrees", "checks"],
};
