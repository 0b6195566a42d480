#include <algorithm>

#include "history/envelope.h"
#include "wire/content.h"
#include "wire/members.h"
#include "wire/messages.h"
#include "wire/messages_blocks.h"
#include "wire/sealed.h"

namespace seamline::wire::messages {
namespace {

using history::Rewrite;
using Rewrites = std::span<const Rewrite>;

bool is_result(json::Value block) {
  return block["type"].text() == "tool_result";
}

std::size_t turns_in(json::Value message) {
  const json::Value content = message["content"];
  std::size_t results = 0;
  for (const json::Value block : content) results += is_result(block) ? 1 : 0;
  return results + (results == 0 || results < content.size() ? 1 : 0);
}

// The text blocks that a later thinking block's signature covers. One that isn't on record is
// removed, and so covers nothing.
struct SignedText {
  std::size_t blocks = 0;
  std::size_t bytes = 0;
};

SignedText signed_text_of(json::Value content, const Rewrite& rewrite) {
  SignedText covered;
  SignedText seen;
  std::optional<SealedRecord> record;
  for (const json::Value block : content) {
    if (seen.blocks > 0 && is_thinking(block)) {
      if (!record) record.emplace(rewrite);
      if (record->take(block).part.exists()) covered = seen;
    }
    if (kind_of(block) != Block::text) continue;
    ++seen.blocks;
    seen.bytes += block["text"].text().size();
  }
  return covered;
}

// After signed text, only what must not reach the model is changed.
void erase_after(Splice& splice, std::span<const json::Value> strings, SignedText covered,
                 const Rewrite& rewrite) {
  std::vector<history::Edit> edits;
  for (const history::Edit& edit : rewrite.edits) {
    if (edit.erase > 0 && edit.offset >= covered.bytes)
      edits.push_back({edit.offset - covered.bytes, edit.erase, edit.insert});
  }
  strings = strings.subspan(covered.blocks);
  if (edits.empty() || strings.empty()) return;
  if (!rewrite.text) return edit_strings(splice, strings, {.edits = edits});
  splice.replace(strings.back().raw(),
                 json::quote(history::apply_edits(rewrite.text->substr(covered.bytes), edits)));
}

void restore_sealed(Splice& splice, json::Value copy, json::Value original) {
  const json::Value marker = copy["cache_control"];
  Splice marked(original.raw());
  if (marker.exists()) marked.set(original, "cache_control", marker.raw());
  splice.replace(copy.raw(), marked.str());
}

// The API takes only an object, whatever the model wrote.
void restore_input(Splice& splice, json::Value block, std::string_view arguments) {
  const auto parsed = json::Document::parse(arguments);
  splice.set(block, "input", parsed && parsed->root().is_object() ? arguments : "{}");
}

std::string withheld_answer(json::Value content) {
  json::Array blocks;
  blocks.add(json::Raw{text_part("text", history::kQuarantined)});
  for (const json::Value block : content) {
    if (kind_of(block) != Block::call) continue;
    blocks.add(json::Object()
                   .set("type", "tool_use")
                   .set("id", block["id"].text())
                   .set("name", block["name"].text())
                   .set("input", json::Object()));
  }
  return blocks.str();
}

// Returns false if nothing is left of the message.
bool rewrite_answer(Splice& splice, json::Value content, const Rewrite& rewrite) {
  if (is_withheld(rewrite)) {
    splice.replace(content.raw(), withheld_answer(content));
    return true;
  }
  SealedRecord record(rewrite);
  const SignedText covered = signed_text_of(content, rewrite);
  const bool edits_text = covered.blocks == 0;
  std::vector<json::Value> strings;
  if (content.is_string()) strings.push_back(content);
  std::size_t calls = 0;
  const std::size_t kept = splice.retain(content, [&](json::Value block) {
    const Block kind = kind_of(block);
    if (kind == Block::text) {
      if (edits_text && rewrite.text && !strings.empty()) return false;
      strings.push_back(block["text"]);
    } else if (kind == Block::other) {
      const json::Value original = record.take(block).part;
      if (!original.exists()) return false;
      if (original.raw() != block.raw()) restore_sealed(splice, block, original);
    } else if (rewrite.calls != nullptr) {
      restore_input(splice, block, rewrite.calls->at(calls++).arguments);
    }
    return true;
  });
  if (!edits_text) erase_after(splice, strings, covered, rewrite);
  if (strings.empty() || !edits_text) return kept > 0;
  if (rewrite.text) {
    splice.replace(strings.front().raw(), json::quote(rewritten_text(rewrite)));
  } else {
    edit_strings(splice, strings, rewrite);
  }
  return true;
}

void append_text(Splice& splice, json::Value content, std::string_view text) {
  if (!text.empty()) splice.append(content, text_part("text", text));
}

void rewrite_whole(Splice& splice, json::Value holder, std::string_view key,
                   const Rewrite& rewrite) {
  const json::Value content = holder[key];
  if (is_withheld(rewrite)) {
    splice.set(holder, key, json::quote(history::kQuarantined));
  } else if (content.is_array()) {
    append_text(splice, content, edit_blocks(splice, blocks_in(content), rewrite));
  } else {
    edit_content(splice, holder, key, "text", rewrite);
  }
}

// Returns the notes that the result has no place for.
std::string rewrite_result(Splice& splice, json::Value result, const Rewrite& rewrite) {
  const std::vector<json::Value> blocks = blocks_in(result["content"]);
  if (!is_withheld(rewrite) && !takes_text_block(blocks))
    return edit_blocks(splice, blocks, rewrite);
  rewrite_whole(splice, result, "content", rewrite);
  return {};
}

// A user message with results. `rewrites` has theirs first.
void rewrite_results(Splice& splice, json::Value content, Rewrites rewrites) {
  const Rewrite& of_rest = rewrites.back();
  std::size_t results = 0;
  std::vector<json::Value> rest;
  std::string notes;
  splice.retain(content, [&](json::Value block) {
    if (!is_result(block)) {
      rest.push_back(block);
      return of_rest.action == Rewrite::Action::keep;
    }
    const Rewrite& rewrite = rewrites[results++];
    if (!is_dropped(rewrite)) notes += rewrite_result(splice, block, rewrite);
    return !is_dropped(rewrite);
  });
  append_text(splice, content, notes);
  if (rest.empty() || is_dropped(of_rest)) return;
  append_text(splice, content,
              is_withheld(of_rest) ? std::string(history::kQuarantined)
                                   : edit_blocks(splice, rest, of_rest));
}

// Nothing if the message is left out.
std::optional<Splice> rewritten(json::Value message, Rewrites rewrites) {
  if (std::ranges::all_of(rewrites, is_dropped)) return {};
  Splice splice(message.raw());
  const json::Value content = message["content"];
  if (message["role"].text() == "assistant") {
    if (!rewrite_answer(splice, content, rewrites.front())) return {};
  } else if (rewrites.size() > 1 || is_result(content.at(0))) {
    rewrite_results(splice, content, rewrites);
  } else {
    if (rewrites.front().as_user) splice.replace(message["role"].raw(), "\"user\"");
    rewrite_whole(splice, message, "content", rewrites.front());
  }
  return splice;
}

// Returns the prompt as a user message if it has no authority.
std::string rewrite_prompt(Splice& splice, json::Value body, const history::Plan& plan) {
  const json::Value system = body["system"];
  if (plan.preamble.empty()) {
    if (!is_empty(system)) rewrite_whole(splice, body, "system", plan.messages.front());
    return {};
  }
  splice.set(body, "system", json::quote(plan.preamble));
  if (is_empty(system)) return {};
  const json::Document message =
      reparse(json::Object().set("role", "user").set("content", json::Raw{system.raw()}).str());
  auto changed = rewritten(message.root(), Rewrites(plan.messages).first(1));
  return changed ? changed->str() : "";
}

}  // namespace

Splice rewrite_body(const json::Document& body, const history::Plan& plan) {
  Splice splice(body.source());
  const json::Value messages = body["messages"];
  const std::string demoted = rewrite_prompt(splice, body.root(), plan);
  Rewrites rest = Rewrites(plan.messages).subspan(is_empty(body["system"]) ? 0 : 1);
  splice.retain(messages, [&](json::Value message) {
    const Rewrites own = rest.first(turns_in(message));
    rest = rest.subspan(own.size());
    if (std::ranges::all_of(own, &Rewrite::changes_nothing)) return true;
    const auto changed = rewritten(message, own);
    if (changed) splice.add(*changed);
    return changed.has_value();
  });
  if (!demoted.empty()) splice.prepend(messages, demoted);
  return splice;
}

}  // namespace seamline::wire::messages
