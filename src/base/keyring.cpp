#include "base/keyring.h"

#include <fmt/core.h>

#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeader = "seamline-keys 1";
constexpr std::size_t kKeyBytes = 32;
constexpr std::string_view kLookup = "lookup";
constexpr std::string_view kUsed = "key";
constexpr std::string_view kStaged = "staged";

std::string new_key_line(std::string_view purpose) {
  return fmt::format("{} {}\n", purpose, to_hex(random_bytes(kKeyBytes)));
}

std::string tag_of(std::size_t number, const MacKey& key, std::string_view message) {
  return fmt::format("{}.{}", number, to_hex(key.sign(message).view()));
}

Result<std::string> read_key_file(const fs::path& file) {
  return read_file(file).and_then(
      [&](const std::string& bytes) { return text::decode_file(bytes, file.string()); });
}

// 0 if there is none.
std::size_t number_in(std::string_view tagged) {
  const auto parsed = text::parse_integer(tagged.substr(0, tagged.find('.')));
  return parsed && *parsed > 0 && tagged.find('.') != std::string_view::npos
             ? static_cast<std::size_t>(*parsed)
             : 0;
}

}  // namespace

struct Keyring::Keys {
  struct Numbered {
    MacKey signing;
    MacKey wrapping;
  };

  MacKey lookup;
  std::vector<Numbered> numbered;  // Key number n is at n - 1.
  std::size_t in_use = 0;
};

Keyring::Keyring(fs::path file, std::shared_ptr<const Keys> keys)
    : file_(std::move(file)), keys_(std::move(keys)) {}

void Keyring::create(const fs::path& file) {
  replace_file(file, fmt::format("{}\n{}{}", kHeader, new_key_line(kLookup), new_key_line(kUsed)));
}

Result<std::shared_ptr<const Keyring::Keys>> Keyring::load(const fs::path& file) {
  const auto content = read_key_file(file);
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
  if (lines.size() < 3 || text::trim(lines[0]) != kHeader) return malformed;

  std::shared_ptr<Keys> keys;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    const auto words = text::split(text::trim(lines[index]), ' ');
    const auto bytes = from_hex(words.back());
    const bool is_staged = words.front() == kStaged && index > 2 && index + 1 == lines.size();
    if ((words.front() != (keys ? kUsed : kLookup) && !is_staged) || !bytes ||
        bytes->size() != kKeyBytes) {
      return malformed;
    }
    const MacKey key(*bytes);
    if (!keys) {
      keys = std::make_shared<Keys>(Keys{key});
      continue;
    }
    keys->numbered.push_back({MacKey(key.sign("sign").view()), MacKey(key.sign("wrap").view())});
    if (!is_staged) keys->in_use = keys->numbered.size();
  }
  return keys;
}

Result<std::unique_ptr<Keyring>> Keyring::open(const fs::path& file) {
  return load(file).map(
      [&](auto keys) { return std::unique_ptr<Keyring>(new Keyring(file, std::move(keys))); });
}

std::shared_ptr<const Keyring::Keys> Keyring::keys() const {
  const std::lock_guard lock(mutex_);
  return keys_;
}

std::shared_ptr<const Keyring::Keys> Keyring::keys_up_to(std::size_t number) const {
  if (number == 0) return nullptr;
  if (auto known = keys(); number <= known->numbered.size()) return known;
  refresh();
  auto known = keys();
  return number <= known->numbered.size() ? known : nullptr;
}

void Keyring::refresh() const {
  const auto loaded = load(file_);
  if (!loaded) return;
  const Keys& next = **loaded;
  const std::lock_guard lock(mutex_);
  const bool is_same_ring = next.lookup.sign("") == keys_->lookup.sign("");
  if (is_same_ring && next.in_use >= keys_->in_use) keys_ = *loaded;
}

std::string Keyring::sign(std::string_view message) const {
  const auto known = keys();
  return tag_of(known->in_use, known->numbered[known->in_use - 1].signing, message);
}

bool Keyring::verify(std::string_view message, std::string_view tag) const {
  const std::size_t number = number_in(tag);
  const auto known = keys_up_to(number);
  return known &&
         equal_in_constant_time(tag, tag_of(number, known->numbered[number - 1].signing, message));
}

std::string Keyring::lookup_hash(std::string_view message) const {
  return to_hex(keys()->lookup.sign(message).view().substr(0, 16));
}

std::string Keyring::wrap(std::string_view context, std::string_view secret) const {
  const auto known = keys();
  return fmt::format("{}.{}", known->in_use,
                     encrypt(known->numbered[known->in_use - 1].wrapping.sign(context), secret));
}

std::optional<std::string> Keyring::unwrap(std::string_view context,
                                           std::string_view wrapped) const {
  const std::size_t number = number_in(wrapped);
  const auto known = keys_up_to(number);
  if (!known) return std::nullopt;
  return decrypt(known->numbered[number - 1].wrapping.sign(context),
                 wrapped.substr(wrapped.find('.') + 1));
}

std::size_t Keyring::number() const {
  return keys()->in_use;
}

bool Keyring::has_staged() const {
  const auto known = keys();
  return known->numbered.size() > known->in_use;
}

Result<std::size_t> Keyring::stage() {
  return add_key(true);
}

Result<std::size_t> Keyring::rotate() {
  return add_key(false);
}

Result<std::size_t> Keyring::add_key(bool is_staged) {
  const FolderLock lock(fs::absolute(file_).parent_path());
  const auto before = load(file_);
  if (!before) return fail(before.error());
  const auto content = read_key_file(file_);
  if (!content) return fail(content.error());
  std::string lines = fmt::format("{}\n", text::trim(*content));
  if ((*before)->numbered.size() == (*before)->in_use) lines += new_key_line(kStaged);
  if (!is_staged) lines.replace(lines.rfind(kStaged), kStaged.size(), kUsed);
  replace_file(file_, lines);
  refresh();
  return (*before)->in_use + 1;
}

}  // namespace seamline
