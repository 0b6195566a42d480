#include "wire/responses_events.h"

#include "wire/members.h"

namespace seamline::wire::responses {
namespace {

// The object as it is before its content has come.
std::string emptied(json::Value object, std::string_view key, std::string_view empty) {
  Splice splice(object.raw());
  if (!key.empty()) splice.set(object, key, empty);
  if (object["status"].exists()) splice.set(object, "status", "\"in_progress\"");
  for (const std::string_view list : {"annotations", "logprobs"}) {
    if (object[list].exists()) splice.set(object, list, "[]");
  }
  return splice.str();
}

std::string stem_of(const OutputPart& part) {
  return part.key == "text" ? "output_text" : "refusal";
}

}  // namespace

void EventWriter::write(std::string_view name, json::Object data) {
  const std::string type = "response." + std::string(name);
  events_ += sse::event(data.set("type", type).set("sequence_number", sequence_++).str(), type);
}

void EventWriter::pass(json::Value event, std::size_t index) {
  Splice splice(event.raw());
  splice.set(event, "sequence_number", std::to_string(sequence_++));
  if (event["output_index"].exists() || event["item_id"].exists()) {
    splice.set(event, "output_index", std::to_string(index));
  }
  events_ += sse::event(splice.str(), event["type"].text());
}

void EventWriter::pass_with(json::Value event, std::string_view response) {
  const std::string_view type = event["type"].text();
  write(type.substr(type.find('.') + 1), json::Object().set("response", json::Raw{response}));
  has_response_ = true;
}

void EventWriter::keep_alive() {
  if (!has_response_) {
    events_ += sse::kComment;
    return;
  }
  const auto data = json::Object().set("type", "keepalive").set("sequence_number", sequence_++);
  events_ += sse::event(data.str(), "keepalive");
}

json::Object EventWriter::of_part() const {
  return json::Object()
      .set("item_id", id_)
      .set("output_index", index_)
      .set("content_index", parts_ - 1);
}

void EventWriter::open(const OutputItem& message, std::size_t index) {
  const json::Document item = reparse(message.json());
  index_ = index;
  id_ = item["id"].text();
  parts_ = 0;
  write_added(emptied(item.root(), "content", "[]"), index);
}

void EventWriter::catch_up(const OutputItem& message) {
  while (true) {
    if (parts_ > 0 && sent_ < message.parts[parts_ - 1].passed.size()) {
      const OutputPart& part = message.parts[parts_ - 1];
      json::Object delta = of_part().set("delta", std::string_view(part.passed).substr(sent_));
      if (part.key == "text") delta.set("logprobs", json::Array());
      write(stem_of(part) + ".delta", delta);
      sent_ = part.passed.size();
    }
    if (parts_ == message.parts.size()) return;
    if (parts_ > 0) close_part(message.parts[parts_ - 1]);
    const OutputPart& next = message.parts[parts_++];
    sent_ = 0;
    write("content_part.added",
          of_part().set("part", json::Raw{emptied(reparse(next.raw).root(), next.key, "\"\"")}));
  }
}

void EventWriter::pass_delta(json::Value event, const OutputItem& message) {
  json::Object delta = of_part();
  for (const std::string_view key : {"delta", "logprobs", "obfuscation"}) {
    if (event[key].exists()) delta.set(key, json::Raw{event[key].raw()});
  }
  write(stem_of(message.parts.back()) + ".delta", delta);
  sent_ = message.parts.back().passed.size();
}

void EventWriter::close_part(const OutputPart& part) {
  if (!part.key.empty()) {
    json::Object done = of_part().set(part.key, part.passed);
    if (part.key == "text") done.set("logprobs", json::Array());
    write(stem_of(part) + ".done", done);
  }
  write("content_part.done", of_part().set("part", json::Raw{part.json()}));
}

void EventWriter::close(const OutputItem& message) {
  catch_up(message);
  if (parts_ > 0) close_part(message.parts.back());
  write_done(message, index_);
}

void EventWriter::write_added(std::string_view item, std::size_t index) {
  write("output_item.added",
        json::Object().set("output_index", index).set("item", json::Raw{item}));
}

void EventWriter::write_done(const OutputItem& item, std::size_t index) {
  write("output_item.done",
        json::Object().set("output_index", index).set("item", json::Raw{item.json()}));
}

void EventWriter::write_whole(const OutputItem& item, std::size_t index) {
  if (item.kind == Kind::message) {
    open(item, index);
    return close(item);
  }
  const json::Document parsed = reparse(item.raw);
  const std::string_view type = parsed["type"].text();
  const std::string_view key = type == "function_call"      ? "arguments"
                               : type == "custom_tool_call" ? "input"
                                                            : "";
  write_added(emptied(parsed.root(), key, "\"\""), index);
  if (!key.empty()) {
    const history::Call call = read_call(parsed.root());
    const std::string stem = std::string(type) + '_' + std::string(key);
    const auto of_call =
        json::Object().set("item_id", parsed["id"].text()).set("output_index", index);
    write(stem + ".delta", json::Object(of_call).set("delta", call.arguments));
    write(stem + ".done", json::Object(of_call).set("name", call.name).set(key, call.arguments));
  }
  write_done(item, index);
}

}  // namespace seamline::wire::responses
