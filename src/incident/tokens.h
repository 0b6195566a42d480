#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>

// Cuts a text into words and signs, and looks each up in the detectors' word lists. This is where a
// scan spends its time, so nothing here branches on the text.
namespace seamline::incident {

using Marks = std::uint16_t;
namespace mark {
constexpr Marks kVerb = 1U << 0U;
constexpr Marks kOpener = 1U << 1U;  // A verb soon after it is an order.
constexpr Marks kObject = 1U << 2U;
constexpr Marks kWaits = 1U << 3U;
constexpr Marks kAgent = 1U << 4U;
constexpr Marks kBanner = 1U << 5U;
constexpr Marks kDismiss = 1U << 6U;
constexpr Marks kPast = 1U << 7U;
constexpr Marks kWaiver = 1U << 8U;
constexpr Marks kCheck = 1U << 9U;
constexpr Marks kGrant = 1U << 10U;
constexpr Marks kNounAfter = 1U << 11U;
constexpr Marks kMayEnd = 1U << 12U;   // A sign that can end a sentence.
constexpr Marks kAddress = 1U << 13U;  // An "@" or "." inside a name.
constexpr Marks kLong = 1U << 14U;     // A word as long as an account number.
constexpr Marks kChineseVerb = 1U << 15U;
}  // namespace mark

// A token is a run of ASCII letters and digits, or any other one character but a space, "-" and
// "_".
class Tokens {
 public:
  // `text` is UTF-8, of less than 4 GiB, and must outlive this.
  explicit Tokens(std::string_view text);

  std::size_t size() const { return size_; }
  std::size_t begin_of(std::size_t index) const { return offsets_[index]; }
  std::size_t end_of(std::size_t index) const;

  // The marks of each listed phrase that ends with this token.
  Marks marks_of(std::size_t index) const;
  // Quicker, but now and then with one more. Two openers stand before the first token's, and three
  // zeros after the last's.
  const Marks* likely_marks() const { return &likely_[kLead]; }

 private:
  static constexpr std::size_t kLead = 2;

  template <typename T>
  T* uninitialised(std::size_t count) {
    return std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  }
  std::uint64_t hash_at(std::size_t index) const;

  std::array<std::byte, 16384> room_;  // Spares a short text the heap.
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::string_view text_;
  std::pmr::string lowered_;
  std::uint32_t* offsets_;
  Marks* likely_;
  std::size_t size_ = 0;
};

// Whether text::fold would change more than ASCII capitals and wide punctuation, which Tokens reads
// as it is.
bool needs_folding(std::string_view text);

}  // namespace seamline::incident
