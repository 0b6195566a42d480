#include "net/encoding.h"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <new>
#include <span>

#include "base/text.h"

namespace seamline::net {
namespace {

constexpr std::size_t kDecodedPieceBytes = std::size_t{64} * 1024;

// What one call to a decompressor did.
struct Decoded {
  std::size_t read = 0;
  std::size_t written = 0;
  bool ends_frame = false;
  bool is_damaged = false;
};

class GzipDecoder {
 public:
  GzipDecoder() {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() { inflateEnd(&stream_); }
  GzipDecoder(const GzipDecoder&) = delete;
  GzipDecoder& operator=(const GzipDecoder&) = delete;

  Decoded step(std::string_view input, std::span<char> output) {
    input = input.substr(0, std::numeric_limits<uInt>::max());
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    const Decoded decoded{input.size() - stream_.avail_in, output.size() - stream_.avail_out,
                          status == Z_STREAM_END, status != Z_STREAM_END && status != Z_OK};
    if (decoded.ends_frame) inflateReset(&stream_);
    return decoded;
  }

 private:
  z_stream stream_{};
};

class ZstdDecoder {
 public:
  ZstdDecoder() {
    if (!context_) throw std::bad_alloc();
  }

  Decoded step(std::string_view input, std::span<char> output) {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    return {from.pos, to.pos, status == 0, ZSTD_isError(status) != 0};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

// Both formats allow several frames, one after the other.
template <typename Decoder>
Result<std::string> decode_frames(std::string_view input, std::size_t max_bytes) {
  Decoder decoder;
  std::string body;
  std::string piece(kDecodedPieceBytes, '\0');
  while (true) {
    const Decoded decoded = decoder.step(input, piece);
    if (decoded.is_damaged || (decoded.read == 0 && decoded.written == 0 && !decoded.ends_frame)) {
      return fail(ErrorKind::invalid,
                  "The request's body is cut off, or isn't what its Content-Encoding says.",
                  "compressed_request");
    }
    if (decoded.written > max_bytes - body.size()) {
      return fail(ErrorKind::too_large,
                  fmt::format("Unpacked, the request's body is over the limit of {} bytes. Send "
                              "less, or raise the server's limit.",
                              max_bytes),
                  "body_too_large");
    }
    body.append(piece, 0, decoded.written);
    input.remove_prefix(decoded.read);
    if (decoded.ends_frame && input.empty()) return body;
  }
}

bool names_coding(const Header& header) {
  return text::equal_ignoring_case(header.first, "Content-Encoding");
}

}  // namespace

Result<> decode_body(Request& request, std::size_t max_bytes) {
  std::string coding;
  for (const Header& header : request.headers) {
    if (names_coding(header)) coding += (coding.empty() ? "" : ",") + text::lower(header.second);
  }
  if (coding.empty() || coding == "identity") return {};
  if (coding != "gzip" && coding != "x-gzip" && coding != "zstd") {
    return fail(ErrorKind::invalid,
                "The request's Content-Encoding must be gzip or zstd, or be left out.",
                "compressed_request");
  }
  auto body = coding == "zstd" ? decode_frames<ZstdDecoder>(request.body, max_bytes)
                               : decode_frames<GzipDecoder>(request.body, max_bytes);
  if (!body) return fail(body.error());
  request.body = std::move(*body);
  std::erase_if(request.headers, names_coding);
  return {};
}

}  // namespace seamline::net
