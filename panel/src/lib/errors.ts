import { ApiError } from "./api";
import { named, words } from "./words";

const byCode = words({
  unreachable: [
    "Seamline isn't answering. Check that it is running, and your connection.",
    "Seamline 没有响应。请检查它是否在运行，以及网络是否正常。",
  ],
  file_changed: [
    "The file has changed since you chose it. Choose it again for a new preview.",
    "选择之后文件又被改动过。请重新选择，以查看新的预览。",
  ],
  pending: ["This is waiting for a decision.", "这项请求正在等待决定。"],
  rejected_by_another: [
    "An admin or a reviewer rejected this. Ask them to reopen it.",
    "这是管理员或审核员拒绝的，请联系他们重新处理。",
  ],
  not_grantable: ["This can only be approved once.", "这项请求只能单次批准。"],
  no_snapshot: ["That snapshot doesn't exist. Pick another.", "该快照不存在，请换一个。"],
  stale: [
    "Things have changed since this was shown. Look again first.",
    "显示之后情况已有变化，请先重新查看。",
  ],
  expired: ["This has expired.", "它已过期。"],
  approved: ["This was approved already.", "这项请求已被批准。"],
  spent: ["This was approved already, and has run.", "这项请求已被批准并执行。"],
  rejected: ["This was rejected already.", "这项请求已被拒绝。"],
  for_reviewer: ["A reviewer decides this one.", "这一项由审核员决定。"],
  reason_required: ["Please give a reason.", "请填写原因。"],
  reason_too_long: ["The reason is too long.", "原因太长了。"],
  deleted: ["This memory was deleted. Restore it first.", "这条记忆已被删除，请先恢复。"],
  quarantined: ["This memory is in quarantine. Restore it first.", "这条记忆已被隔离，请先恢复。"],
  blank_value: ["Write what should be remembered.", "请填写要记住的内容。"],
  blank_name: ["A name can't be blank.", "名称不能是空白。"],
  expiry_passed: ["Pick a date in the future.", "请选择一个将来的日期。"],
  immutable_key: ["Only an admin can change this memory.", "这条记忆只有管理员能修改。"],
  cannot_merge: [
    "Only memories of one user and one namespace can be merged.",
    "只能合并同一用户、同一命名空间的记忆。",
  ],
  no_such_version: ["That version is no longer kept.", "该版本已不再保留。"],
  edited: [
    "This snapshot was edited in the database. Use another.",
    "这个快照在数据库中被改动过，请换一个。",
  ],
  empty_file: ["The file is empty.", "文件是空的。"],
  several_users: [
    "The file holds the memories of several users. Import one user's at a time.",
    "文件里有多个用户的记忆，请每次只导入一个用户的。",
  ],
  source_too_short: [
    "That is too short to look for. Give a longer piece.",
    "内容太短，无法查找。请多输入一些。",
  ],
  nothing_to_revoke: ["Nothing of this source is left to revoke.", "这个来源已没有可撤销的内容。"],
  undone: ["This was undone already.", "这次撤销已经还原过了。"],
  overlaps: [
    "A later revocation covers some of the same things. Undo that one first.",
    "之后的一次撤销涉及相同的内容，请先还原那一次。",
  ],
  admin_only: [
    "An admin revoked this, and only one can undo it.",
    "这是管理员撤销的，只有管理员能还原。",
  ],
});

// The server's message for these has particulars, such as a line or a limit, so it is shown too.
const withParticulars = words({
  invalid_rule: ["One of the corrections isn't valid.", "有一项更正无效。"],
  invalid_file: ["The file can't be read.", "无法读取这个文件。"],
  too_many_items: [
    "The file has too many memories. Split it.",
    "文件里的记忆太多，请拆分后再导入。",
  ],
  value_too_large: ["The text is too long. Shorten or split it.", "内容太长，请缩短或拆分。"],
  too_many_memories: [
    "There is no room for more. Delete some first.",
    "记忆已达上限，请先删除一些。",
  ],
  too_many_pending: [
    "Too many requests wait. Decide some first.",
    "待决定的请求太多，请先处理一些。",
  ],
});

const byStatus = words({
  400: ["Seamline can't accept that.", "Seamline 无法接受这项输入。"],
  401: ["Your session has ended.", "你的会话已结束。"],
  403: ["You aren't allowed to do that.", "你无权这样做。"],
  404: ["It doesn't exist any more, or it isn't yours to see.", "它已不存在，或者你无权查看。"],
  409: ["It has changed meanwhile.", "它在此期间已被改动。"],
  413: ["That is too large.", "内容太大了。"],
  429: ["A limit was reached. Try again later.", "已达到上限，请稍后再试。"],
  500: ["Seamline ran into a problem. Try again.", "Seamline 出了问题，请重试。"],
});

export interface Explanation {
  text: string;
  /** The server's own words, which are in English. */
  particulars?: string;
}

export function explain(error: unknown): Explanation {
  if (!(error instanceof ApiError)) {
    return { text: error instanceof Error ? error.message : String(error) };
  }
  const exact = named(byCode, error.code, "");
  if (exact) return { text: exact };
  const general = named(byStatus, String(error.status), byStatus[500]);
  return {
    text: named(withParticulars, error.code, general),
    particulars: error.message.charAt(0).toUpperCase() + error.message.slice(1),
  };
}

export const isNotFound = (error: unknown) => error instanceof ApiError && error.status === 404;
export const isConflict = (error: unknown) => error instanceof ApiError && error.status === 409;
