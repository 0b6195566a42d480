#include "language/hosts.h"

#include <libpsl.h>

#include <algorithm>
#include <boost/url/authority_view.hpp>
#include <boost/url/ipv4_address.hpp>

#include "base/text.h"
#include "base/word_lists.h"

namespace seamline::language {
namespace {

const WordLists& host_lists() {
  static const WordLists lists{
#include "words/hosts.txt.inc"
  };
  return lists;
}

std::string_view without_scheme(std::string_view address) {
  const std::size_t slashes = address.find("//");
  const bool has_scheme = slashes != std::string_view::npos && slashes == address.find('/') &&
                          (slashes == 0 || address[slashes - 1] == ':');
  return has_scheme ? address.substr(slashes + 2) : address;
}

bool is_under(std::string_view list, std::string_view host) {
  for (std::size_t begin = 0;; ++begin) {
    if (host_lists().has(list, host.substr(begin))) return true;
    begin = host.find('.', begin);
    if (begin == std::string_view::npos) return false;
  }
}

}  // namespace

std::string host_of(std::string_view address) {
  constexpr std::size_t kLongestHost = 253;
  address = without_scheme(address);
  const auto authority =
      boost::urls::parse_authority(address.substr(0, address.find_first_of("/?#")));
  if (!authority || authority->encoded_host().size() > kLongestHost) return {};
  return text::lower({authority->encoded_host().data(), authority->encoded_host().size()});
}

std::string site_of(std::string_view url) {
  std::string host = host_of(url);
  if (is_under("hosting site", host)) {
    std::string_view path = without_scheme(url);
    path.remove_prefix(std::min(path.find('/'), path.size()));
    // Dots and escapes can lead back out of the first part.
    if (text::contains(path, "/..") || text::contains(text::lower(path), "%2e")) return {};
    return host + text::lower(path.substr(0, path.find_first_of("/?#", 1)));
  }
  if (host.empty() || host.starts_with('[') || boost::urls::parse_ipv4_address(host)) return host;
  const char* domain = psl_registrable_domain(psl_builtin(), host.c_str());
  return domain != nullptr ? std::string(domain) : host;
}

bool is_top_level_domain(std::string_view label) {
  const std::string lowered = text::lower(label);
  return host_lists().has("special use", lowered) ||
         psl_is_public_suffix2(psl_builtin(), lowered.c_str(),
                               PSL_TYPE_ICANN | PSL_TYPE_NO_STAR_RULE) != 0;
}

bool is_loopback(std::string_view host) {
  const auto address = boost::urls::parse_ipv4_address(host);
  if (address) return address->is_loopback() || address->is_unspecified();
  return host == "localhost" || host == "[::1]" || host.ends_with(".localhost");
}

bool is_reference_site(std::string_view url) {
  return is_under("reference site", host_of(url));
}

bool is_hosting_site(std::string_view url) {
  return is_under("hosting site", host_of(url));
}

bool is_file_ending(std::string_view label) {
  return host_lists().has("file ending", text::lower(label));
}

}  // namespace seamline::language
