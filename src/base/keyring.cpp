#include "base/keyring.h"

#include <fmt/core.h>

#include <vector>

#include "base/files.h"
#include "base/text.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeader = "seamline-keys 1";
constexpr std::size_t kKeyBytes = 32;

std::string new_key_line(std::string_view purpose) {
  return fmt::format("{} {}\n", purpose, to_hex(random_bytes(kKeyBytes)));
}

std::string tag_of(std::size_t number, const MacKey& key, std::string_view message) {
  return fmt::format("{}.{}", number, to_hex(key.sign(message).view()));
}

}  // namespace

struct Keyring::Keys {
  MacKey lookup;
  MacKey cipher;
  std::vector<MacKey> signing;  // Key number n is at n - 1.
};

Keyring::Keyring(fs::path file, std::shared_ptr<const Keys> keys)
    : file_(std::move(file)), keys_(std::move(keys)) {}

void Keyring::create(const fs::path& file) {
  replace_file(file, fmt::format("{}\n{}{}{}", kHeader, new_key_line("lookup"),
                                 new_key_line("cipher"), new_key_line("sign")));
}

Result<std::shared_ptr<const Keyring::Keys>> Keyring::load(const fs::path& file) {
  const auto content = read_file(file);
  if (!content) return fail(content.error());
  if ((fs::status(file).permissions() & (fs::perms::group_all | fs::perms::others_all)) !=
      fs::perms::none) {
    return fail(ErrorKind::forbidden,
                fmt::format("{0} is open to other accounts; run `chmod 600 {0}`", file.string()));
  }
  const auto malformed =
      fail(ErrorKind::invalid,
           fmt::format("{} is not a Seamline key file; restore it from a backup", file.string()));
  const auto lines = text::split(text::trim(*content), '\n');
  if (lines.size() < 4 || text::trim(lines[0]) != kHeader) return malformed;

  std::vector<MacKey> all;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    constexpr std::array<std::string_view, 3> kPurposes{"lookup", "cipher", "sign"};
    const auto words = text::split(text::trim(lines[index]), ' ');
    const auto key = from_hex(words.back());
    if (words.front() != kPurposes.at(std::min(index, kPurposes.size()) - 1) || !key ||
        key->size() != kKeyBytes) {
      return malformed;
    }
    all.emplace_back(*key);
  }
  return std::make_shared<const Keys>(Keys{all[0], all[1], {all.begin() + 2, all.end()}});
}

Result<std::unique_ptr<Keyring>> Keyring::open(const fs::path& file) {
  return load(file).map(
      [&](auto keys) { return std::unique_ptr<Keyring>(new Keyring(file, std::move(keys))); });
}

std::shared_ptr<const Keyring::Keys> Keyring::keys() const {
  const std::lock_guard lock(mutex_);
  return keys_;
}

void Keyring::refresh() const {
  const auto loaded = load(file_);
  const std::lock_guard lock(mutex_);
  if (loaded && (*loaded)->signing.size() > keys_->signing.size()) keys_ = *loaded;
}

std::string Keyring::sign(std::string_view message) const {
  const auto current = keys();
  return tag_of(current->signing.size(), current->signing.back(), message);
}

bool Keyring::verify(std::string_view message, std::string_view tag) const {
  const auto parsed = text::parse_integer(tag.substr(0, tag.find('.')));
  if (!parsed || *parsed < 1) return false;
  const auto number = static_cast<std::size_t>(*parsed);
  if (number > keys()->signing.size()) refresh();
  const auto current = keys();
  return number <= current->signing.size() &&
         equal_in_constant_time(tag, tag_of(number, current->signing[number - 1], message));
}

std::string Keyring::lookup_hash(std::string_view message) const {
  return to_hex(keys()->lookup.sign(message).view().substr(0, 16));
}

Digest Keyring::cipher_key(std::string_view context) const {
  return keys()->cipher.sign(context);
}

Result<std::size_t> Keyring::rotate() {
  const FolderLock lock(fs::absolute(file_).parent_path());
  if (const auto sound = load(file_); !sound) return fail(sound.error());
  const auto content = read_file(file_);
  if (!content) return fail(content.error());
  replace_file(file_, fmt::format("{}\n{}", text::trim(*content), new_key_line("sign")));
  refresh();
  return keys()->signing.size();
}

}  // namespace seamline
