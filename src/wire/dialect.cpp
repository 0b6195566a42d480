#include "wire/dialect.h"

#include "wire/members.h"

namespace seamline::wire {

Result<std::unique_ptr<Question>> Dialect::read(std::string_view body, const Limits& limits,
                                                const ResponseStoreOf& responses_of) const {
  auto document = json::Document::parse(body, {limits.depth, limits.values});
  if (!document) return fail(document.error());
  try {
    return question_of(std::move(*document), limits, responses_of);
  } catch (const Malformed& malformed) {
    return fail(ErrorKind::invalid, malformed.what(), "malformed_request");
  }
}

}  // namespace seamline::wire
