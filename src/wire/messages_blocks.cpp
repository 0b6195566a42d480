#include "wire/messages_blocks.h"

#include <algorithm>

#include "wire/content.h"
#include "wire/members.h"
#include "wire/text_edits.h"

namespace seamline::wire::messages {
namespace {

// The strings of a search result or a text document. Any other block has none.
std::vector<json::Value> quoted_strings(json::Value block) {
  const std::string_view type = block["type"].text();
  if (type == "search_result") return strings_of(pick(block, "a search result", "content")[0], {});
  if (type != "document" || !block["source"].is_object()) return {};
  const auto [kind, data, content] =
      pick(block["source"], "a document's source", "type", "data", "content");
  if (kind.text() == "text") return strings_of(data, {});
  return kind.text() == "content" ? strings_of(content, {}) : std::vector<json::Value>();
}

// Citations count this document's characters, so nothing may be put before the first.
bool is_cited_by_offset(json::Value block) {
  return block["citations"]["enabled"].is_true() && block["source"]["type"].text() == "text";
}

// Moves the envelope that opens at `offset`, if one does, to a text block before `block`.
void open_before(Splice& splice, json::Value block, std::size_t offset,
                 std::vector<history::Edit>& edits) {
  const auto opening = std::ranges::find_if(edits, [&](const history::Edit& edit) {
    return edit.offset == offset && edit.erase == 0 && !edit.insert.starts_with('\n');
  });
  if (opening == edits.end()) return;
  splice.replace(block.raw().substr(0, 0), text_part("text", opening->insert) + ',');
  edits.erase(opening);
}

// Takes out what follows a text of `size` bytes after a blank line: our notes.
std::string take_notes(std::vector<history::Edit>& edits, std::size_t size) {
  std::string notes;
  while (!edits.empty() && edits.back().offset >= size && edits.back().insert.starts_with("\n\n")) {
    notes.insert(0, edits.back().insert);
    edits.pop_back();
  }
  return notes;
}

}  // namespace

std::vector<json::Value> blocks_in(json::Value list) {
  std::vector<json::Value> blocks;
  for (const json::Value block : list) blocks.push_back(block);
  return blocks;
}

void read_blocks(history::Message& turn, std::span<const json::Value> blocks,
                 std::deque<std::string>& joined) {
  std::vector<json::Value> strings;
  std::vector<json::Value> attachments;
  std::size_t size = 0;
  const auto add = [&](json::Value string) {
    strings.push_back(string);
    size += string.text().size();
  };
  for (const json::Value block : blocks) {
    if (const json::Value string = text_of_part(block); string.exists()) {
      add(string);
      continue;
    }
    // A document is an attachment too, since the model reads its title and its source.
    attachments.push_back(block);
    const std::size_t begin = size;
    std::ranges::for_each(quoted_strings(block), add);
    if (size > begin) {
      turn.quotations.push_back({{begin, size}, policy::Origin(policy::Origin::Kind::document)});
    }
  }
  turn.attachments = identify(attachments);
  set_text(turn, strings, joined);
}

std::string edit_blocks(Splice& splice, std::span<const json::Value> blocks,
                        const history::Rewrite& rewrite) {
  if (rewrite.edits.empty() && rewrite.suffix.empty()) return {};
  std::vector edits(rewrite.edits.begin(), rewrite.edits.end());
  std::vector<json::Value> strings;
  std::size_t size = 0;
  bool ends_in_quotation = false;
  for (const json::Value block : blocks) {
    const json::Value own = text_of_part(block);
    for (const json::Value string : own.exists() ? std::vector{own} : quoted_strings(block)) {
      if (is_cited_by_offset(block)) open_before(splice, block, size, edits);
      strings.push_back(string);
      size += string.text().size();
      ends_in_quotation = !own.exists();
    }
  }
  if (strings.empty()) return rewritten_text(rewrite);
  if (!ends_in_quotation) {
    edit_strings(splice, strings, {.edits = edits, .suffix = rewrite.suffix});
    return {};
  }
  // Inside a document, our words would be cited as its author's.
  const std::string notes = take_notes(edits, size);
  splice_edits(splice, strings, edits);
  return rewritten_text({.text = notes, .suffix = rewrite.suffix});
}

bool takes_text_block(std::span<const json::Value> blocks_of_result) {
  return std::ranges::none_of(blocks_of_result, [](json::Value block) {
    return is_among(block["type"].text(), {"search_result", "tool_reference"});
  });
}

}  // namespace seamline::wire::messages
