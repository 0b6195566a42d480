#include <algorithm>

#include "base/text.h"
#include "wire/errors.h"
#include "wire/extras.h"
#include "wire/members.h"
#include "wire/messages_content.h"
#include "wire/splice.h"
#include "wire/typed_stream.h"

namespace seamline::wire::messages {
namespace {

std::string event_of(std::string_view type, std::size_t index, std::string_view key = {},
                     std::string_view json = {}) {
  json::Object data;
  data.set("type", type).set("index", index);
  if (!key.empty()) data.set(key, json::Raw{json});
  return sse::event(data.str(), type);
}

std::string delta_of(std::size_t index, std::string_view type, std::string_view key,
                     const auto& value) {
  return event_of("content_block_delta", index, "delta",
                  json::Object().set("type", type).set(key, value).str());
}

// The client takes the block out of its content, and the next one has the same index.
std::string incomplete_stop(std::size_t index) {
  return event_of("content_block_stop", index, "incomplete", "true");
}

std::string text_delta(std::size_t index, std::string_view text) {
  return text.empty() ? std::string() : delta_of(index, "text_delta", "text", text);
}

std::string opening_with(json::Value block, std::size_t index, std::string_view key,
                         std::string_view empty) {
  Splice splice(block.raw());
  splice.set(block, key, empty);
  return event_of("content_block_start", index, "content_block", splice.str());
}

// The events of a block that waited. Clients take text, input and thinking only from deltas.
std::string events_of(const AnswerBlock& block, std::size_t index) {
  const json::Document parsed = reparse(block.json());
  const json::Value whole = parsed.root();
  std::string events;
  if (block.kind == Block::text) {
    events = opening_with(whole, index, "text", "\"\"") + text_delta(index, block.text);
  } else if (whole["input"].exists() || block.kind == Block::call) {
    const std::string input(block.kind == Block::call ? block.call().arguments
                                                      : whole["input"].raw());
    events = opening_with(whole, index, "input", "{}") +
             delta_of(index, "input_json_delta", "partial_json", input);
  } else if (whole["type"].text() == "thinking") {
    events = event_of("content_block_start", index, "content_block",
                      R"({"type":"thinking","thinking":"","signature":""})") +
             delta_of(index, "thinking_delta", "thinking", whole["thinking"].text()) +
             delta_of(index, "signature_delta", "signature", whole["signature"].text());
  } else {
    events = event_of("content_block_start", index, "content_block", whole.raw());
  }
  return events + event_of("content_block_stop", index);
}

// Blocks go on as they arrive until the first call; it and all after it wait for the verdict. The
// last text block stays open, so that what the gate kept back can still join it.
class Stream final : public TypedStream {
 public:
  explicit Stream(TextGate gate) : gate_(std::move(gate)) {}

  Result<std::vector<Proposal>> proposals() override {
    if (ending_.empty()) return unfinished_answer();
    // Without its stop, the last call may be cut anywhere.
    if (!stopped_ && !content_.blocks.empty() && content_.blocks.back().kind == Block::call &&
        stops_between_blocks(stop_reason_)) {
      return unfinished_answer();
    }
    return std::vector{content_.propose(stop_reason_)};
  }

  std::string release(const Delivery& delivery) override {
    std::string events;
    const std::size_t had = is_open_ ? content_.blocks[live_ - 1].text.size() : 0;
    content_.apply(delivery.choices.at(0), is_open_ ? live_ - 1 : live_);
    if (is_open_) events = text_delta(live_ - 1, content_.blocks[live_ - 1].text.substr(had));
    events += close();
    for (; live_ < content_.blocks.size(); ++live_) {
      events += events_of(content_.blocks[live_], live_);
    }

    const json::Document ending = reparse(ending_);
    Splice splice(ending.source());
    splice.set(ending["delta"], "stop_reason", json::quote(content_.stop_reason(stop_reason_)));
    splice.set(ending.root(), "seamline", delivery.metadata.empty() ? "{}" : delivery.metadata);
    return events + sse::event(splice.str(), "message_delta") +
           sse::event(R"({"type":"message_stop"})", "message_stop");
  }

  std::string keep_alive() override { return sse::event(R"({"type":"ping"})", "ping"); }

  Given given() const override {
    Content sent = content_;
    sent.blocks.erase(sent.blocks.begin() + static_cast<std::ptrdiff_t>(live_), sent.blocks.end());
    if (ends_in_cut_text_) sent.blocks.pop_back();
    return sent.given(id_);
  }

 private:
  Step take_event(std::string_view type, json::Value data) override {
    if (type == "message_stop") return {.waits = true, .is_last = true};
    if (type == "message_start") return begin(data);
    if (type == "content_block_start") {
      current_ = data["index"].integer();
      stopped_ = false;
      return add(pick(data, "an event", "content_block")[0]);
    }
    if (type == "content_block_delta") return extend(data);
    if (type == "content_block_stop") return stop(data);
    if (type == "message_delta") return end(data);
    return pass_unknown(type, data, defers());
  }

  bool defers() const { return live_ < content_.blocks.size(); }

  Step begin(json::Value data) {
    const auto [message] = pick(data, "an event", "message");
    const auto [id, blocks, stop_reason] =
        pick(message, "a message", "id", "content", "stop_reason");
    if (!content_.blocks.empty()) throw Malformed("it begins twice");
    id_ = text_of(id);
    Splice splice(data.raw());
    splice.retain(message, [](json::Value member) { return member.key() != "seamline"; });
    splice.set(message, "content", "[]");
    splice.set(message, "stop_reason", "null");
    Step step{sse::event(splice.str(), "message_start")};
    // When a hosted program calls the client's tool, the whole message comes here.
    for (const json::Value block : list_of(blocks)) {
      stopped_ = true;
      const Step added = add(block);
      step.events += added.events;
      step.waits |= added.waits;
    }
    if (blocks.size() > 0 && !text_of(stop_reason).empty()) {
      stop_reason_ = stop_reason.text();
      ending_ =
          json::Object()
              .set("type", "message_delta")
              .set("delta", json::Object().set("stop_sequence", json::kNull))
              .set("usage", json::Raw{message["usage"].exists() ? message["usage"].raw() : "{}"})
              .str();
    }
    return step;
  }

  Step add(json::Value opening) {
    const bool waited = defers();
    ends_in_cut_text_ = false;
    AnswerBlock& block = content_.blocks.emplace_back(opening);
    if (block.kind == Block::text) block.text = gate_(0, opening["text"].text());
    if (waited || block.kind == Block::call) return {.waits = true};

    Step step{.events = close(), .has_text = true};
    const std::size_t index = live_++;
    is_open_ = block.kind == Block::text;
    if (is_open_) {
      step.events += opening_with(opening, index, "text", "\"\"") + text_delta(index, block.text);
    } else {
      step.events += event_of("content_block_start", index, "content_block", opening.raw());
      if (stopped_) step.events += event_of("content_block_stop", index);
    }
    return step;
  }

  AnswerBlock& block_of(json::Value data) {
    if (content_.blocks.empty() || stopped_ || data["index"].integer() != current_) {
      throw Malformed("an event is for a block that isn't open");
    }
    return content_.blocks.back();
  }

  Step extend(json::Value data) {
    AnswerBlock& block = block_of(data);
    const auto [delta] = pick(data, "an event", "delta");
    const auto [type, piece] = pick(delta, "a delta", "type", "text");
    const bool is_text = text_of(type) == "text_delta";
    const bool fits = is_text ? block.kind == Block::text
                              : block.kind != Block::text || type.text() == "citations_delta";
    if (!fits) throw Malformed("a delta is of another kind than its block");
    const std::string passed = is_text ? gate_(0, text_of(piece)) : "";
    is_text ? void(block.text += passed) : block.extend(delta);
    if (defers()) return {.waits = true};
    if (is_text) return {.events = text_delta(live_ - 1, passed), .has_text = true};
    return {.events = event_of("content_block_delta", live_ - 1, "delta", delta.raw()),
            .has_text = true};
  }

  Step stop(json::Value data) {
    const AnswerBlock& block = block_of(data);
    const bool is_incomplete = flag_of(pick(data, "an event", "incomplete")[0]);
    stopped_ = true;
    if (block.kind == Block::text) {
      ends_in_cut_text_ = is_incomplete && !defers();
      return {.waits = defers()};
    }
    if (is_incomplete) return leave_out_last();
    return defers() ? Step{.waits = true} : Step{event_of("content_block_stop", live_ - 1)};
  }

  // An incomplete call is never judged or released, however well its input parses.
  Step leave_out_last() {
    const bool waited = defers();
    content_.blocks.pop_back();
    if (!content_.blocks.empty()) content_.blocks.back().is_followed = true;
    return waited ? Step{.waits = true} : Step{incomplete_stop(--live_)};
  }

  Step end(json::Value data) {
    const auto [delta] = pick(data, "an event", "delta");
    const auto [stop_reason] = pick(delta, "a delta", "stop_reason");
    if (carries_call(data)) throw Malformed("its last event holds a call");
    if (!text_of(stop_reason).empty()) stop_reason_ = stop_reason.text();
    ending_ = data.raw();
    return {.waits = true};
  }

  std::string close() {
    if (!std::exchange(is_open_, false)) return {};
    return ends_in_cut_text_ ? incomplete_stop(live_ - 1)
                             : event_of("content_block_stop", live_ - 1);
  }

  TextGate gate_;
  Content content_;
  std::string id_;
  std::size_t live_ = 0;  // How many blocks the client has seen begin.
  bool is_open_ = false;  // The last of those is text, and the client hasn't seen its stop.
  std::optional<std::int64_t> current_;  // The provider's index for the last block.
  bool stopped_ = false;                 // The provider has ended that block.
  // Text is recorded as it passes, so only at an answer's end can the client be told to leave some
  // out: what it sends back is then a beginning of the record.
  bool ends_in_cut_text_ = false;
  std::string stop_reason_;
  std::string ending_;  // The data of `message_delta`.
};

}  // namespace

std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) {
  return std::make_unique<Stream>(std::move(gate));
}

}  // namespace seamline::wire::messages
