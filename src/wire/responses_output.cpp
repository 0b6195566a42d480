#include "wire/responses_output.h"

#include <algorithm>

#include "base/text.h"
#include "wire/content.h"
#include "wire/errors.h"
#include "wire/extras.h"
#include "wire/members.h"
#include "wire/sealed.h"

namespace seamline::wire::responses {
namespace {

json::Value output_of(json::Value response) {
  const auto [output] = pick(response, "the answer", "output");
  if (!output.is_array()) throw Malformed("\"output\" must be a list of items");
  return output;
}

std::string our_message() {
  return json::Object()
      .set("id", random_id(kOurMessage))
      .set("type", "message")
      .set("status", "completed")
      .set("role", "assistant")
      .set("content", json::Array())
      .str();
}

// With its calls held, what was a remark on the way is the last word.
void make_final(OutputItem& message) {
  const json::Document parsed = reparse(message.raw);
  if (parsed["phase"].text() != "commentary") return;
  Splice splice(parsed.source());
  splice.set(parsed.root(), "phase", "\"final_answer\"");
  message.raw = splice.str();
}

class WholeAnswer final : public Answer {
 public:
  WholeAnswer(json::Document body, const TextGate& gate, std::string_view echo)
      : body_(std::move(body)), echo_(echo) {
    for (const json::Value item : output_of(body_.root())) {
      output_.items.emplace_back(item).read_rest(gate);
    }
    proposal_ = output_.propose(body_.root());
  }

  Result<std::vector<Proposal>> proposals() override { return std::vector{proposal_}; }

  std::string release(const Delivery& delivery) override {
    output_.apply(delivery.choices.at(0), 0);
    return write_response(body_.root(), given().items, echo_, delivery.metadata);
  }

  Given given() const override { return output_.given(body_["id"].text(), output_.items.size()); }

 private:
  json::Document body_;
  std::string echo_;
  Output output_;
  Proposal proposal_;
};

// Beside the compaction, the provider returns some of the messages that we sent it, envelopes and
// all. A client could not send those back as its own, so they stay in the record.
class Compaction final : public Answer {
 public:
  explicit Compaction(json::Document body) : body_(std::move(body)) {
    json::Value compaction;
    for (const json::Value item : output_of(body_.root())) {
      if (item["type"].text().starts_with("compaction")) compaction = item;
    }
    if (!compaction.exists()) throw Malformed("it holds no compaction");
    json::Array retained;
    for (const json::Value item : body_["output"]) {
      if (item.raw().data() != compaction.raw().data()) retained.add(json::Raw{item.raw()});
    }
    sealed_.add(compaction, {}, retained.str());
    given_ = {std::string(body_["id"].text()), {std::string(compaction.raw())}};
  }

  Result<std::vector<Proposal>> proposals() override {
    return std::vector<Proposal>{{.reasoning = sealed_.str(), .refusal = sealed_.stand_in()}};
  }

  std::string release(const Delivery& delivery) override {
    return write_response(body_.root(), given_.items, "{}", delivery.metadata);
  }

  Given given() const override { return given_; }

 private:
  json::Document body_;
  SealedWriter sealed_;
  Given given_;
};

}  // namespace

OutputPart::OutputPart(json::Value part) : raw(part.raw()) {
  if (!part.is_object()) throw Malformed("a content part must be an object");
  const json::Value string = text_of_part(part);
  if (string.exists()) key = string.key() == "text" ? "text" : "refusal";
}

OutputPart OutputPart::empty(std::string_view key) {
  constexpr std::string_view kText = R"({"type":"output_text","text":"","annotations":[]})";
  constexpr std::string_view kRefusal = R"({"type":"refusal","refusal":""})";
  return OutputPart(reparse(key == "text" ? kText : kRefusal).root());
}

std::string OutputPart::add(std::string_view piece, const TextGate& gate) {
  written += piece;
  std::string result = key == "text" ? gate(0, piece) : std::string(piece);
  passed += result;
  return result;
}

std::string OutputPart::json() const {
  if (key.empty()) return raw;
  const json::Document part = reparse(raw);
  Splice splice(part.source());
  if (passed != part[key].text()) splice.set(part.root(), key, json::quote(passed));
  // They spell out what the gate took out.
  if (!passed.starts_with(written) && part["logprobs"].exists()) {
    splice.set(part.root(), "logprobs", "[]");
  }
  return splice.str();
}

OutputItem::OutputItem(json::Value item) : kind(kind_of(item)), raw(item.raw()) {
  if (kind == Kind::reference) throw Malformed("an item has no type");
  // The provider has run the call, or the other agent, itself.
  if (kind == Kind::result || kind == Kind::agent_message) kind = Kind::sealed;
}

void OutputItem::read_rest(const TextGate& gate) {
  if (kind != Kind::message) return;
  const json::Document item = reparse(raw);
  std::size_t index = 0;
  for (const json::Value whole : list_of(item["content"])) {
    if (index == parts.size()) parts.emplace_back(whole);
    OutputPart& part = parts[index++];
    if (OutputPart(whole).key != part.key) throw Malformed("a content part changes its type");
    part.raw = whole.raw();
    const std::string_view text = whole[part.key].text();
    if (index == parts.size() && text.size() > part.written.size() &&
        text.starts_with(part.written)) {
      part.add(text.substr(part.written.size()), gate);
    }
  }
}

std::string OutputItem::json() const {
  if (kind != Kind::message) return raw;
  const json::Document item = reparse(raw);
  json::Array content;
  for (const OutputPart& part : parts) content.add(json::Raw{part.json()});
  Splice splice(item.source());
  splice.retain(item.root(), [](json::Value member) {
    return member.key() == "content" || !carries_call(member);
  });
  splice.set(item.root(), "content", content.str());
  return splice.str();
}

Proposal Output::propose(json::Value response) {
  // The model was stopped inside its last call, and what it had written so far may parse.
  if (!items.empty() && items.back().kind == Kind::call) {
    const json::Document call = reparse(items.back().raw);
    const bool is_cut = is_among(response["status"].text(), {"incomplete", "failed", "cancelled"});
    if (call["status"].text() == "incomplete" || (is_cut && call["status"].text() != "completed")) {
      items.pop_back();
    }
  }
  Proposal proposal;
  SealedWriter sealed;
  bool has_text = false;
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (item->kind == Kind::call) proposal.calls.push_back(read_call(reparse(item->raw).root()));
    if (item->kind == Kind::sealed) {
      const bool leads = item + 1 != items.end() && item[1].kind == Kind::call;
      sealed.add(reparse(item->raw).root(), leads ? call_id_of(reparse(item[1].raw).root()) : "");
    }
    for (const OutputPart& part : item->parts) {
      if (part.key == "refusal") proposal.refusal += part.passed;
      has_text |= !text::trim(part.written).empty();
    }
  }
  proposal.reasoning = sealed.str();
  has_stand_in_ = !has_text && proposal.calls.empty() && !sealed.stand_in().empty();
  if (has_stand_in_) proposal.refusal = sealed.stand_in();
  return proposal;
}

void Output::apply(const Release& release, std::size_t first_open) {
  std::size_t calls = 0;
  std::erase_if(items, [&](const OutputItem& item) {
    return item.kind == Kind::call && !std::ranges::binary_search(release.calls, calls++);
  });
  if (release.text.empty() || has_stand_in_) return;
  const auto open = std::make_reverse_iterator(items.begin() + std::ptrdiff_t(first_open));
  const auto last = std::ranges::find(items.rbegin(), open, Kind::message, &OutputItem::kind);
  OutputItem& message = last != open ? *last : items.emplace_back(reparse(our_message()).root());
  if (message.parts.empty() || message.parts.back().key != "text") {
    message.parts.push_back(OutputPart::empty("text"));
  }
  message.parts.back().passed += release.text;
  if (calls > 0 && release.calls.empty()) make_final(message);
}

Given Output::given(std::string_view id, std::size_t count) const {
  Given given{std::string(id)};
  for (std::size_t index = 0; index < count; ++index) given.items.push_back(items[index].json());
  return given;
}

std::string write_response(json::Value response, const std::vector<std::string>& items,
                           std::string_view echo, std::string_view metadata) {
  Splice splice(response.raw());
  const json::Document echoed = reparse(echo);
  splice.retain(response, [&](json::Value member) {
    const std::string_view key = member.key();
    if (key == "seamline") return !metadata.empty();
    // Clients work `output_text` out from the items.
    if (key == "output_text") return false;
    if (echoed[key].exists()) splice.replace(member.raw(), echoed[key].raw());
    return echoed[key].exists() || is_among(key, {"output", "tools", "text", "metadata"}) ||
           !carries_call(member);
  });
  json::Array output;
  for (const std::string& item : items) output.add(json::Raw{item});
  splice.set(response, "output", output.str());
  if (!metadata.empty()) splice.set(response, "seamline", metadata);
  return splice.str();
}

Result<std::unique_ptr<Answer>> read_answer(std::string_view body, const TextGate& gate,
                                            std::string_view echo) {
  return read_whole(body, "output", [&](json::Document document) {
    return std::make_unique<WholeAnswer>(std::move(document), gate, echo);
  });
}

Result<std::unique_ptr<Answer>> read_compaction(std::string_view body) {
  return read_whole(body, "output", [](json::Document document) {
    return std::make_unique<Compaction>(std::move(document));
  });
}

}  // namespace seamline::wire::responses
