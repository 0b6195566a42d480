#pragma once

#include <string_view>

#include "wire/dialect.h"

namespace seamline::wire {

// A stream whose events name their `type`, as those of Responses and Messages do.
class TypedStream : public StreamedAnswer {
 public:
  Result<Step> take(const sse::Event& event) final;

 protected:
  // An event that we don't know passes, unless it could hold part of a call.
  static Step pass_unknown(std::string_view type, json::Value data, bool a_call_has_begun);

 private:
  // Throws Malformed.
  virtual Step take_event(std::string_view type, json::Value data) = 0;
};

}  // namespace seamline::wire
