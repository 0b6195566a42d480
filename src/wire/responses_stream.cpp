#include <algorithm>
#include <map>

#include "base/text.h"
#include "wire/errors.h"
#include "wire/extras.h"
#include "wire/members.h"
#include "wire/responses_events.h"
#include "wire/typed_stream.h"

namespace seamline::wire::responses {
namespace {

// Items go on as they arrive until the first call; it and all after it wait for the verdict. The
// last message stays open, so that what the gate kept back can still join it. Clients differ in
// whether they believe the events or the final response, so both are written from the same items.
class Stream final : public TypedStream {
 public:
  Stream(TextGate gate, std::string_view echo) : gate_(std::move(gate)), echo_(echo) {}

  Result<std::vector<Proposal>> proposals() override {
    if (!ending_) return unfinished_answer();
    try {
      const json::Value response = (*ending_)["response"];
      Proposal proposal = output_.propose(response);
      for (std::size_t index = 0; index < items().size(); ++index) {
        if (items()[index].kind == Kind::call && progress_[index] == Progress::begun) {
          return unfinished_answer();
        }
      }
      return std::vector{std::move(proposal)};
    } catch (const Malformed& malformed) {
      return unreadable_answer(malformed.what());
    }
  }

  std::string release(const Delivery& delivery) override {
    output_.apply(delivery.choices.at(0), is_open_ ? live_ - 1 : live_);
    for (std::size_t index = 0; index < live_; ++index) {
      if (items()[index].kind != Kind::message && progress_[index] != Progress::done) {
        writer_.write_done(items()[index], index);
      }
    }
    close();
    for (; live_ < items().size(); ++live_) writer_.write_whole(items()[live_], live_);
    writer_.pass_with(ending_->root(), write_response((*ending_)["response"], given().items, echo_,
                                                      delivery.metadata));
    return writer_.take();
  }

  std::string keep_alive() override {
    writer_.keep_alive();
    return writer_.take();
  }

  Given given() const override { return output_.given(id_, live_); }

 private:
  // `listed`: only the final response has the item whole.
  enum class Progress : std::uint8_t { begun, listed, done };

  std::vector<OutputItem>& items() { return output_.items; }
  bool defers() { return live_ < items().size(); }

  Step take_event(std::string_view type, json::Value data) override {
    const auto [response, item] = pick(data, "an event", "response", "item");
    Step step;
    if (response.exists()) {
      step = take_response(type, data, response);
    } else if (type == "response.output_item.added") {
      add(data, item);
    } else if (type == "response.output_item.done") {
      complete(data, item);
    } else if (type.starts_with("response.") && !item.exists()) {
      take_detail(type.substr(type.find('.') + 1), data);
    } else if (!defers() && !item.exists() && !carries_call(data)) {
      writer_.pass(data);
    }
    step.events = writer_.take();
    step.has_text = live_ > 0;
    step.waits |= defers();
    return step;
  }

  Step take_response(std::string_view type, json::Value data, json::Value response) {
    const auto [id, output] = pick(response, "a response", "id", "output");
    if (!text_of(id).empty()) id_ = id.text();
    if (!is_among(type, {"response.completed", "response.incomplete"})) {
      if (!type.starts_with("response.")) return {};
      writer_.pass_with(data, write_response(response, {}, echo_, {}));
      return {.is_error = type == "response.failed"};
    }
    std::size_t place = 0;
    for (const json::Value item : list_of(output)) take_listed(item, place++);
    for (std::size_t index = is_open_ ? live_ - 1 : live_; index < items().size(); ++index) {
      items()[index].read_rest(gate_);
    }
    ending_ = reparse(data.raw());
    return {.waits = true, .is_last = true};
  }

  // Some servers send an item nowhere but in the final response.
  void take_listed(json::Value item, std::size_t place) {
    const auto known = by_id_.find(item["id"].text());
    const std::size_t index = known != by_id_.end() ? known->second : place;
    if (index >= items().size()) {
      items().emplace_back(item);
      progress_.push_back(Progress::listed);
    } else if (progress_[index] == Progress::begun) {
      update(index, item, Progress::listed);
    }
  }

  std::size_t add(json::Value data, json::Value item) {
    // A message that isn't over keeps later items back, since their texts must not mix.
    const bool may_go = !defers() && !(is_open_ && progress_[live_ - 1] == Progress::begun);
    const std::size_t index = items().size();
    const Kind kind = items().emplace_back(item).kind;
    progress_.push_back(Progress::begun);
    if (const std::string_view id = item["id"].text(); !id.empty()) by_id_[std::string(id)] = index;
    if (const auto number = data["output_index"].integer()) by_number_[*number] = index;
    if (!may_go || kind == Kind::call) return index;
    close();
    ++live_;
    is_open_ = kind == Kind::message;
    if (is_open_) {
      writer_.open(items().back(), index);
    } else {
      writer_.write_added(item.raw(), index);
    }
    return index;
  }

  std::optional<std::size_t> find(json::Value data, std::string_view id) {
    if (const auto known = by_id_.find(id); known != by_id_.end()) return known->second;
    if (const auto number = data["output_index"].integer()) {
      const auto known = by_number_.find(*number);
      return known == by_number_.end() ? std::nullopt : std::optional(known->second);
    }
    if (!id.empty() || items().empty() || progress_.back() != Progress::begun) return std::nullopt;
    return items().size() - 1;
  }

  void update(std::size_t index, json::Value item, Progress progress) {
    const OutputItem whole(item);
    if (index < live_ && whole.kind != items()[index].kind) {
      throw Malformed("an item changes its type");
    }
    items()[index].kind = whole.kind;
    items()[index].raw = whole.raw;
    progress_[index] = progress;
  }

  void complete(json::Value data, json::Value item) {
    const auto known = find(data, item["id"].text());
    const std::size_t index = known ? *known : add(data, item);
    if (progress_[index] == Progress::done) throw Malformed("an item ends twice");
    update(index, item, Progress::done);
    if (index >= live_) return;
    if (items()[index].kind != Kind::message) return writer_.write_done(items()[index], index);
    items()[index].read_rest(gate_);
    writer_.catch_up(items()[index]);
  }

  // An event inside an item. Those of an item that waits are written anew from the whole item.
  void take_detail(std::string_view name, json::Value data) {
    const auto index = find(data, data["item_id"].text());
    if (!index || *index >= live_ || progress_[*index] != Progress::begun) return;
    OutputItem& item = items()[*index];
    if (item.kind == Kind::message) return take_text(name, data, item);
    // Another item's id must not carry a call or unchecked text to the client.
    const bool is_foreign = std::ranges::any_of(
        std::to_array<std::string_view>({"function_call", "custom_tool_call", "output_text"}),
        [&](std::string_view stem) { return name.starts_with(stem); });
    if (!is_foreign) writer_.pass(data, *index);
  }

  void take_text(std::string_view name, json::Value data, OutputItem& message) {
    const auto [part, delta] = pick(data, "an event", "part", "delta");
    if (name == "content_part.added") {
      message.parts.emplace_back(part);
      writer_.catch_up(message);
    } else if (name == "content_part.done" && !message.parts.empty()) {
      if (OutputPart(part).key == message.parts.back().key) message.parts.back().raw = part.raw();
    } else if (name == "output_text.annotation.added") {
      writer_.pass(data, live_ - 1);
    } else if (name == "output_text.delta" || name == "refusal.delta") {
      const std::string_view key = name == "refusal.delta" ? "refusal" : "text";
      if (message.parts.empty() || message.parts.back().key != key) {
        message.parts.push_back(OutputPart::empty(key));
        writer_.catch_up(message);
      }
      const std::string passed = message.parts.back().add(text_of(delta), gate_);
      // Half a surrogate pair is recorded as U+FFFD, so the client must get that too.
      const bool is_same = passed == delta.text() && !text::contains(passed, "\uFFFD");
      is_same ? writer_.pass_delta(data, message) : writer_.catch_up(message);
    }
  }

  void close() {
    if (std::exchange(is_open_, false)) writer_.close(items()[live_ - 1]);
  }

  TextGate gate_;
  std::string echo_;
  Output output_;
  std::vector<Progress> progress_;  // Of each item, until the verdict.
  std::map<std::string, std::size_t, std::less<>> by_id_;
  std::map<std::int64_t, std::size_t> by_number_;
  EventWriter writer_;
  std::string id_;
  std::size_t live_ = 0;  // How many items the client has seen begin.
  bool is_open_ = false;  // The last of those is a message, and the client hasn't seen its end.
  std::optional<json::Document> ending_;  // The last event.
};

}  // namespace

std::unique_ptr<StreamedAnswer> read_stream(TextGate gate, std::string_view echo) {
  return std::make_unique<Stream>(std::move(gate), echo);
}

}  // namespace seamline::wire::responses
