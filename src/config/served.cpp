#include "config/served.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "base/files.h"
#include "base/text.h"

namespace seamline::config {
namespace {

// In the data folder: the SHA-256 of the configuration, a line end, and that file's path.
constexpr std::string_view kServedFile = "served-config";

}  // namespace

bool Served::had(std::string_view bytes) const {
  return digest == to_hex(sha256(bytes).view());
}

void record_served(const std::filesystem::path& data, const std::filesystem::path& file,
                   std::string_view bytes) {
  const bool has_none = bytes.empty() && !is_regular_file(file);
  const FolderLock lock(data);
  replace_file(data / kServedFile, fmt::format("{}\n{}\n", to_hex(sha256(bytes).view()),
                                               has_none ? "" : absolute(file).string()));
}

std::optional<Served> read_served(const std::filesystem::path& data) {
  const std::filesystem::path path = data / kServedFile;
  if (!exists(path)) return std::nullopt;
  const auto record = read_file(path);
  if (!record) throw std::runtime_error(record.error().message);
  const auto lines = text::split(*record, '\n');
  if (lines.size() != 3) throw std::runtime_error(path.string() + " is damaged; remove it");
  return Served{std::string(lines[0]), lines[1]};
}

Result<> check_present(const Served& served, const std::filesystem::path& data,
                       std::string_view advice) {
  if (served.file.empty() || is_regular_file(served.file)) return {};
  return fail(ErrorKind::not_found, fmt::format("{} was last served under {}, which is gone; {}",
                                                data.string(), served.file.string(), advice));
}

}  // namespace seamline::config
