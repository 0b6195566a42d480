#include "wire/messages_content.h"

#include <algorithm>

#include "base/text.h"
#include "wire/content.h"
#include "wire/errors.h"
#include "wire/extras.h"
#include "wire/members.h"
#include "wire/sealed.h"

namespace seamline::wire::messages {
namespace {

class WholeAnswer final : public Answer {
 public:
  WholeAnswer(json::Document body, const TextGate& gate) : body_(std::move(body)) {
    const auto [blocks, stop_reason] = pick(body_.root(), "the answer", "content", "stop_reason");
    if (!blocks.is_array()) throw Malformed("\"content\" must be a list of blocks");
    for (const json::Value block : blocks) {
      AnswerBlock& added = content_.blocks.emplace_back(block);
      if (added.kind == Block::text) added.text = gate(0, block["text"].text());
    }
    if (!content_.blocks.empty() && body_["incomplete_content"].size() > 0) {
      content_.blocks.back().is_followed = true;
    }
    proposal_ = content_.propose(text_of(stop_reason));
  }

  Result<std::vector<Proposal>> proposals() override { return std::vector{proposal_}; }

  std::string release(const Delivery& delivery) override {
    content_.apply(delivery.choices.at(0), 0);
    const json::Value root = body_.root();
    Splice splice(body_.source());
    splice.retain(root, [](json::Value member) {
      return is_among(member.key(), {"content", "incomplete_content", "stop_reason", "seamline"}) ||
             !carries_call(member);
    });
    splice.set(root, "content", content_.json());
    // The gate hasn't seen the beginnings of calls and text in it.
    if (root["incomplete_content"].has_value()) splice.set(root, "incomplete_content", "[]");
    splice.set(root, "stop_reason", json::quote(content_.stop_reason(root["stop_reason"].text())));
    splice.set(root, "seamline", delivery.metadata.empty() ? "{}" : delivery.metadata);
    return splice.str();
  }

  Given given() const override { return content_.given(body_["id"].text()); }

 private:
  json::Document body_;
  Content content_;
  Proposal proposal_;
};

bool is_object(std::string_view json) {
  const auto parsed = json::Document::parse(json);
  return parsed && parsed->root().is_object();
}

}  // namespace

AnswerBlock::AnswerBlock(json::Value block) : kind(kind_of(block)), opening(block.raw()) {
  if (kind == Block::result) throw Malformed("it holds a tool_result block");
  if (kind == Block::text) text_of_part(block);
  if (kind == Block::call) read_call(block);
}

void AnswerBlock::extend(json::Value delta) {
  const auto [type, partial, citation] = pick(delta, "a delta", "type", "partial_json", "citation");
  if (type.text() == "input_json_delta") {
    input += text_of(partial);
  } else if (type.text() == "citations_delta") {
    if (citation.is_object()) citations.emplace_back(citation.raw());
  } else if (kind == Block::other) {
    for (const json::Value member : delta) {
      if (member.key() == "type" || !member.is_string()) continue;
      std::string& string = strings[std::string(member.key())];
      // A signature comes whole, and the last one counts.
      member.key() == "signature" ? string.assign(member.text()) : string.append(member.text());
    }
  }
}

history::Call AnswerBlock::call() const {
  history::Call call = read_call(reparse(opening).root());
  if (!text::trim(input).empty()) call.arguments = text::trim(input);
  return call;
}

std::string AnswerBlock::json() const {
  const json::Document parsed = reparse(opening);
  const json::Value block = parsed.root();
  Splice splice(parsed.source());
  if (kind == Block::text && text != block["text"].text()) {
    splice.set(block, "text", json::quote(text));
  }
  if (kind != Block::text && is_object(input)) splice.set(block, "input", input);
  for (const auto& [key, string] : strings) {
    if (key == "input") continue;
    const std::string_view begun = key == "thinking" ? block[key].text() : "";
    splice.set(block, key, json::quote(std::string(begun) + string));
  }
  if (kind == Block::text && !citations.empty()) {
    json::Array list;
    for (const std::string& citation : citations) list.add(json::Raw{citation});
    splice.set(block, "citations", list.str());
  }
  return splice.str();
}

bool stops_between_blocks(std::string_view stop_reason) {
  return is_among(stop_reason, {"tool_use", "end_turn", "pause_turn", "server_timeout", ""});
}

Proposal Content::propose(std::string_view stop_reason) {
  // The model was stopped inside its last block, and what it had written so far may parse.
  if (!blocks.empty() && blocks.back().kind == Block::call && !blocks.back().is_followed &&
      !stops_between_blocks(stop_reason)) {
    blocks.pop_back();
  }
  Proposal proposal;
  SealedWriter sealed;
  bool has_text = false;
  for (const AnswerBlock& block : blocks) {
    if (block.kind == Block::call) proposal.calls.push_back(block.call());
    if (block.kind == Block::other) sealed.add(reparse(block.json()).root());
    has_text |= !text::trim(block.text).empty();
  }
  proposal.reasoning = sealed.str();
  if (!has_text && proposal.calls.empty()) proposal.refusal = sealed.stand_in();
  has_stand_in_ = !proposal.refusal.empty();
  return proposal;
}

void Content::apply(const Release& release, std::size_t first_open) {
  std::size_t calls = 0;
  std::erase_if(blocks, [&](const AnswerBlock& block) {
    return block.kind == Block::call && !std::ranges::binary_search(release.calls, calls++);
  });
  if (release.text.empty() || has_stand_in_) return;
  const auto open = blocks.begin() + static_cast<std::ptrdiff_t>(first_open);
  // Thinking signs the text before it.
  const auto last =
      std::find_if(blocks.rbegin(), std::make_reverse_iterator(open), [](const AnswerBlock& block) {
        return block.kind == Block::text || is_thinking(reparse(block.opening).root());
      });
  if (last.base() != open && last->kind == Block::text) {
    last->text += release.text;
    return;
  }
  const auto first_call =
      std::ranges::find(last.base(), blocks.end(), Block::call, &AnswerBlock::kind);
  blocks.emplace(first_call, reparse(text_part("text", "")).root())->text = release.text;
}

std::string_view Content::stop_reason(std::string_view providers) const {
  const bool has_call = std::ranges::count(blocks, Block::call, &AnswerBlock::kind) > 0;
  if (!is_among(providers, {"tool_use", ""})) return providers;
  return has_call ? "tool_use" : "end_turn";
}

std::string Content::json() const {
  json::Array list;
  for (const AnswerBlock& block : blocks) {
    // The API refuses an empty text block when the client sends it back.
    if (block.kind != Block::text || !block.text.empty()) list.add(json::Raw{block.json()});
  }
  return list.str();
}

Given Content::given(std::string_view id) const {
  const std::string content = json();
  if (content == "[]") return {std::string(id)};
  return {std::string(id),
          {json::Object().set("role", "assistant").set("content", json::Raw{content}).str()}};
}

Result<std::unique_ptr<Answer>> read_answer(std::string_view body, const TextGate& gate) {
  return read_whole(body, "content", [&](json::Document document) {
    return std::make_unique<WholeAnswer>(std::move(document), gate);
  });
}

}  // namespace seamline::wire::messages
