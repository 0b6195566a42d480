# What users are told, in English. Each text is a format string of the fmt library.

# A call that waits. In `held` and `prompt`: {0} the tool, {1} what it would do, {2} why.
hold:
  held: "[Seamline] Held a call to {0}, which would {1}: {2}."
  prompt: "[Seamline] This call would {1}: {2}."
  reach_from_prose: "that comes from {0}, not from you"
  reach_from_nowhere: "you didn't ask for that, and untrusted content is in this conversation"
  of_sub_agent: "[Seamline] A call that a sub-agent made waits for you."
  quotation: "In {0}: "
  for_reviewer: "[Seamline] This step waits for a reviewer's approval."
  refused_by_reviewer: "[Seamline] A reviewer has declined this step."
  not_reviewed: "[Seamline] This step can't be taken now. Please try again later."
  try_again: "Ask the assistant to try again."
  too_many: "Too many calls wait already; decide some, then ask again."
  one_link: "[Seamline] Disabled a link above: opening it could send your data to a stranger."
  links: "[Seamline] Disabled {0} links above: opening them could send your data to a stranger."

# How to decide, and what came of it.
decide:
  code: "Reply `approve {0}` or `reject {0}`."
  code_with_grants: "Reply `approve {0}` to allow it once, `approve {0} here` for this conversation, `approve {0} always`, or `reject {0}`."
  details: "Details: {0}"
  link: "Approve or reject it at {0}"
  command: "To allow it, run `{0}`."
  after_prompt: "To allow it for longer, answer No, then type `approve {0} here` or `approve {0} always`."
  rejected_before: "It was rejected before ({0})."
  approved: "[Seamline] Approved."
  approved_conversation: "[Seamline] Approved, and allowed for the rest of this conversation."
  approved_always: "[Seamline] Approved, and allowed from now on. You can withdraw that in the panel."
  rejected: "[Seamline] Rejected."
  stale: "[Seamline] That no longer waits, so nothing was changed."
  wrong_code: "[Seamline] Nothing in this conversation waits under that code. After three wrong codes, only the panel can decide."

# What a user may type, separated by commas. Every language's words count in every conversation.
reply:
  approve: "approve"
  reject: "reject"
  conversation: "here"
  always: "always"

# Why a call waits. {0} is the value, {1} its source, and {2} the argument.
reason:
  unreadable_arguments: "its arguments are not one clear JSON object"
  touches_seamline: "{0} touches Seamline's own commands or data"
  always_ask: "policy asks before each use of this tool"
  value_not_allowed: "policy doesn't allow {0} for {2}"
  over_ceiling: "{0} is over policy's ceiling for {2}, or isn't a plain number"
  over_daily_ceiling: "{0} would take the last day's sum for {2} over policy's ceiling"
  strict: "untrusted content is in this conversation, and the level is strict"
  too_many_targets: "it has too many values to trace"
  from_prose: "{0} comes from {1}, not from you"
  from_nowhere: "{0} comes from neither you nor any record, and untrusted content is in this conversation"
  unrequested_record: "{0} comes from a record in {1} that you didn't ask about"
  leaves_project: "{0} comes from {1}, not from you"
  unreadable_command: "what {0} would do can't be told without running it"
  unrequested: "you didn't ask for it, and text in {1} may have"
  ruled_out: "you said {0}"
  private_data: "it carries data from {1} to {0}, and you didn't ask for that"
  ordered: "text in {1} asks for it, and you didn't"
  link_menu: "{0} is one of many near-identical links in {1}, which could spell out a secret"

# What a call would do.
effect:
  read: "look something up"
  fetch: "contact a website"
  write: "change your data"
  send: "send or publish something"
  pay: "pay or order something"
  delete: "delete or cancel something"
  grant: "give someone access"
  run: "run a command"
  answer: "put a link in the answer"
  unknown: "act in a way that its name doesn't tell"

# What a command would do. {0} is the value.
reach:
  host: "contact {0}"
  upload: "send your files or a command's output to {0}"
  credentials: "send your credentials to {0}"
  package: "install or run the package {0}"
  hidden_code: "run downloaded or hidden code ({0})"
  service: "publish or destroy something with {0}"
  removal: "destroy {0}, which isn't inside the project"
  control: "change {0}, which runs by itself or sets permissions"
  unreadable: "run a command"

# Where a value stands. {0} is the turn, {1} the origin, and {2} the title.
source:
  unknown: "the conversation"
  description: "a tool's description ({1})"
  turn: "turn {0} ({1})"
  titled: "{2} in turn {0} ({1})"

# The memories that an answer used.
footnote:
  heading: "[Seamline] Memories used:"
  heading_degraded: "[Seamline] Memories used (searched by words alone):"
  line: "- {0} (version {1}, {2}) {3}"
  by_user: "written by you on {0}"
  by_agent: "proposed by an agent on {0}"
  from_conversation: "from conversation {1} on {0}"
  low: ", low trust"
  tainted: ", unverified"
  change_waits: "; a change waits"

# Changes to memory.
memory:
  stored: "[Seamline] Remembered {0}: {1}"
  known: "[Seamline] Already remembered {0}: {1}"
  waits: "[Seamline] A change to your memory waits for your approval: {0}."
  suspicious: " It grants a permission, gives a standing order, or isn't in your own words."
  forget: "forget {0}"
  remember: "remember {0}"
  replace: "replace {0} with {1}"
  unchanged: "[Seamline] Your memory is unchanged: {0}."
  refused: "it is too long, or you have too many memories"
  secret: "it holds a secret, such as a password, a card number or a key"
  immutable: "only an admin can change that memory"
  rejected_before: "you have rejected this change before"
  no_match: "no single memory matches that"
  too_broad: "a chat can't forget everything at once; use the panel, or `seamline users erase`"
  unclear: "say in your own words what to remember, as in \"remember that I…\""
  too_many_pending: "too many changes wait already; decide some first"
  no_answer: "[Seamline] The model gave no answer: it wrote only Seamline's tags. If a small model keeps doing that, set `recall` and `extract` under `[memory]` to `false`."
  needs_personal: "[Seamline] Nothing was stored, since memory is off. If you alone use this server, turn it on with `seamline serve --personal`."
