#include "transfer/import_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "base/text_file.h"
#include "transfer/import_markdown.h"
#include "transfer/import_records.h"
#include "transfer/json_file.h"

namespace seamline::transfer {
namespace {

// Where each format keeps its records, when they aren't one to a line.
constexpr auto kLists =
    std::to_array<std::string_view>({"memories", "results", "entities", "relations"});
constexpr std::size_t kMem0DefaultPage = 20;

tl::unexpected<Error> too_many_items() {
  return fail(ErrorKind::too_large,
              fmt::format("the file has more than {} memories; split it", kMaxImportItems),
              "too_many_items");
}

bool holds_lists(json::Value value) {
  return std::ranges::any_of(kLists, [&](auto name) { return value[name].is_array(); });
}

class Collector {
 public:
  Result<> add(const JsonPart& part, json::Value root, const ImportScope& outer = {}) {
    if (root.is_array()) return add_list(part, root, outer);
    if (!holds_lists(root)) return add_record(part, root, outer);
    const auto scope = read_scope(root, outer);
    if (!scope) return at_line(part.line_of(root), scope.error());
    if (root["next_cursor"].has_value() || root["next"].has_value()) {
      file_.notes.push_back({"one_page", "The file is one page of a longer list."});
    } else if (root["results"].size() == kMem0DefaultPage) {
      file_.notes.push_back(
          {"mem0_default_limit", fmt::format("The file has exactly {} memories, which is all that "
                                             "mem0's get_all returns by default. "
                                             "If there are more, export again with a higher limit.",
                                             kMem0DefaultPage)});
    }
    for (const std::string_view name : kLists) {
      if (auto added = add_list(part, root[name], *scope); !added) return added;
    }
    return {};
  }

  ImportFile take() {
    if (with_metadata_ > 0) {
      file_.notes.push_back(
          {"mem0_metadata",
           fmt::format("mem0's metadata isn't imported; {} of the memories had some.",
                       with_metadata_)});
    }
    return std::move(file_);
  }

 private:
  Result<> add_list(const JsonPart& part, json::Value list, const ImportScope& scope) {
    for (const json::Value record : list) {
      if (auto added = add(part, record, scope); !added) return added;
    }
    return {};
  }

  Result<> add_record(const JsonPart& part, json::Value value, const ImportScope& scope) {
    const std::size_t line = part.line_of(value);
    auto record = read_record(value, scope);
    if (!record) return at_line(line, record.error());
    if (file_.items.empty()) file_.format = record->format;
    if (record->has_metadata) ++with_metadata_;
    for (ImportItem& item : record->items) {
      item.line = line;
      file_.items.push_back(std::move(item));
    }
    if (file_.items.size() <= kMaxImportItems) return {};
    return too_many_items();
  }

  ImportFile file_;
  std::size_t with_metadata_ = 0;
};

std::string quoted_user(std::string_view name) {
  return json::quote(text::shorten(name, 60));
}

// One user id may stand for several people, as in a group chat. Each becomes "USER/SUBGROUP".
void split_shared_users(ImportFile& file) {
  std::map<std::string, std::set<std::string>> subgroups;
  for (const ImportItem& item : file.items) {
    if (!item.subgroup.empty()) subgroups[item.user].insert(item.subgroup);
  }
  for (ImportItem& item : file.items) {
    if (item.subgroup.empty() || (!item.user.empty() && subgroups[item.user].size() < 2)) continue;
    item.user.append(item.user.empty() ? "" : "/").append(item.subgroup);
  }
}

void leave_out_retired(ImportFile& file) {
  const auto retired = std::erase_if(file.items, [](const auto& item) { return item.is_retired; });
  if (retired == 0) return;
  file.notes.push_back(
      {"retired", fmt::format("Left out, since the file marks them as deleted, archived or "
                              "replaced: {} of the memories.",
                              retired)});
}

Result<> keep_one_user(ImportFile& file, std::string_view from_user) {
  std::set<std::string> users;
  for (const ImportItem& item : file.items) {
    if (!item.user.empty()) users.insert(item.user);
  }
  if (from_user.empty()) {
    if (users.size() <= 1) return {};
    return fail(
        ErrorKind::invalid,
        fmt::format("the file has the memories of {} users, such as {} and {}; pick one "
                    "with --from-user, or from_user in the API",
                    users.size(), quoted_user(*users.begin()), quoted_user(*users.rbegin())),
        "several_users");
  }
  if (!users.contains(std::string(from_user))) {
    return fail(ErrorKind::invalid,
                "no memory in the file names the user " + quoted_user(from_user));
  }
  const auto others =
      std::erase_if(file.items, [&](const auto& item) { return item.user != from_user; });
  if (others > 0) {
    file.notes.push_back(
        {"other_users", fmt::format("Left out, since they aren't {}'s: {} of the memories.",
                                    quoted_user(from_user), others)});
  }
  return {};
}

Result<ImportFile> read_json_memories(std::string_view text) {
  const auto parts = read_json_file(text);
  if (!parts) {
    const Error& error = parts.error();
    return fail(error.kind, error.message,
                error.code == "too_many_items" ? error.code : "invalid_file");
  }
  Collector collector;
  for (const JsonPart& part : *parts) {
    if (auto added = collector.add(part, part.root()); !added) return fail(added.error());
  }
  return collector.take();
}

bool is_markdown(std::string_view text, std::string_view extension) {
  const std::string ending = text::lower(extension);
  if (ending == ".md" || ending == ".markdown" || ending == ".mdc") return true;
  return (ending.empty() || ending == ".txt") && looks_like_markdown(text);
}

}  // namespace

Result<ImportFile> read_import_file(std::string_view bytes, std::string_view from_user,
                                    std::string_view extension) {
  const auto text = text::decode_file(bytes, "the file");
  if (!text) return fail(text.error().kind, text.error().message, "invalid_file");
  if (text::trim(*text).empty()) return fail(ErrorKind::invalid, "the file is empty", "empty_file");
  auto file = is_markdown(*text, extension) ? read_markdown(*text) : read_json_memories(*text);
  if (!file) return file;
  if (file->items.size() > kMaxImportItems) return too_many_items();
  split_shared_users(*file);
  if (auto kept = keep_one_user(*file, from_user); !kept) return fail(kept.error());
  leave_out_retired(*file);
  return file;
}

}  // namespace seamline::transfer
