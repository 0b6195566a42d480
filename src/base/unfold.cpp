#include "base/unfold.h"

#include <unicode/bytestream.h>
#include <unicode/edits.h>
#include <unicode/normalizer2.h>

#include <stdexcept>

namespace seamline::text {

std::vector<Span> unfold(std::string_view text, std::vector<Span> spans) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  icu::Edits edits;
  if (normalizer != nullptr) {
    normalizer->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink,
                              &edits, status);
  }

  icu::Edits::Iterator edit = edits.getFineIterator();
  const auto source_of = [&](std::size_t byte) {
    const auto index = static_cast<std::int32_t>(byte);
    edit.findDestinationIndex(index, status);
    const auto begin = static_cast<std::size_t>(edit.sourceIndex());
    if (edit.hasChange() != 0) {
      return Span{begin, begin + static_cast<std::size_t>(edit.oldLength())};
    }
    const std::size_t same = begin + static_cast<std::size_t>(index - edit.destinationIndex());
    return Span{same, same + 1};
  };
  for (Span& span : spans) span = {source_of(span.begin).begin, source_of(span.end - 1).end};
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  return spans;
}

}  // namespace seamline::text
