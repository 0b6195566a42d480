#pragma once

#include <string>
#include <string_view>

#include "base/json_writer.h"
#include "wire/responses_output.h"

namespace seamline::wire::responses {

// Writes the events of a stream for the client, numbered without gaps. One message is open at a
// time.
class EventWriter {
 public:
  // The events written since the last call.
  std::string take() { return std::move(events_); }

  // One of the provider's. If it belongs to an item, that has `index` for the client.
  void pass(json::Value event, std::size_t index = 0);
  // The provider's event with another `response`.
  void pass_with(json::Value event, std::string_view response);

  // Clients refuse any event before the one that opens the response, so until then it is a comment.
  void keep_alive();

  void open(const OutputItem& message, std::size_t index);
  // Writes what the open message has gained.
  void catch_up(const OutputItem& message);
  // The same for one delta that the gate left as it was.
  void pass_delta(json::Value event, const OutputItem& message);
  void close(const OutputItem& message);

  void write_whole(const OutputItem& item, std::size_t index);
  void write_added(std::string_view item, std::size_t index);
  void write_done(const OutputItem& item, std::size_t index);

 private:
  void write(std::string_view name, json::Object data);
  json::Object of_part() const;
  void close_part(const OutputPart& part);

  std::string events_;
  std::size_t sequence_ = 0;
  bool has_response_ = false;
  std::size_t index_ = 0;  // These four describe the open message.
  std::string id_;
  std::size_t parts_ = 0;  // How many have begun.
  std::size_t sent_ = 0;   // Of the last one's text.
};

}  // namespace seamline::wire::responses
