#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace seamline::net {

// Small reads cost a proxy most of its speed, and a large buffer for each waiting stream most of
// its memory. So this one is large only while the bytes come fast.
class ReadBuffer {
 public:
  static constexpr std::size_t kLargeBytes = std::size_t{64} * 1024;

  std::string_view unread() const {
    return {(large_ ? large_->data() : small_.data()) + begin_, end_ - begin_};
  }

  // Room for the next read, valid until commit().
  std::span<char> prepare() {
    const std::string_view kept = unread();
    if (!large_ && (comes_fast_ || kept.size() > small_.size() / 2)) {
      large_ = std::make_unique_for_overwrite<Large>();
    }
    const auto all = large_ ? std::span<char>(*large_) : std::span<char>(small_);
    std::memmove(all.data(), kept.data(), kept.size());
    begin_ = 0;
    end_ = kept.size();
    return all.subspan(end_);
  }

  void commit(std::size_t count) {
    end_ += count;
    comes_fast_ = end_ >= small_.size();
  }

  void consume(std::size_t count) {
    begin_ += count;
    if (!comes_fast_) shrink();
  }

  // Call it when no more is expected for now.
  void shrink() {
    if (begin_ != end_) return;
    large_.reset();
    begin_ = end_ = 0;
    comes_fast_ = false;
  }

 private:
  using Large = std::array<char, kLargeBytes>;

  std::array<char, 2048> small_{};
  std::unique_ptr<Large> large_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool comes_fast_ = false;
};

}  // namespace seamline::net
