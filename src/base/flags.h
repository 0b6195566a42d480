#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace seamline {

// A set of the values of an enum that has at most 64.
template <typename Enum>
class Flags {
 public:
  constexpr Flags() = default;
  constexpr Flags(Enum value) : bits_(std::uint64_t{1} << static_cast<unsigned>(value)) {}
  constexpr Flags(std::initializer_list<Enum> values) {
    for (const Enum value : values) *this |= value;
  }
  static constexpr Flags from_bits(std::uint64_t bits) {
    Flags flags;
    flags.bits_ = bits;
    return flags;
  }

  constexpr Flags& operator|=(Flags other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr Flags operator|(Flags other) const { return from_bits(bits_ | other.bits_); }
  constexpr Flags operator&(Flags other) const { return from_bits(bits_ & other.bits_); }
  constexpr bool meets(Flags other) const { return (bits_ & other.bits_) != 0; }
  // The set of its lowest value alone.
  constexpr Flags first() const { return from_bits(bits_ & (~bits_ + 1)); }
  constexpr bool empty() const { return bits_ == 0; }
  // In order.
  std::vector<Enum> values() const {
    std::vector<Enum> all;
    for (std::uint64_t rest = bits_; rest != 0; rest &= rest - 1)
      all.push_back(static_cast<Enum>(std::countr_zero(rest)));
    return all;
  }
  constexpr bool operator==(const Flags&) const = default;

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace seamline
