#pragma once

#include <string>
#include <string_view>

// Reads hosts with Boost.URL and the Public Suffix List.
namespace seamline::language {

// The host of a URL, with or without a scheme, or the domain of a mail address, in lower case.
// Empty if it is malformed, since clients then disagree on it.
std::string host_of(std::string_view address);

// What one owner controls: the registrable domain, and on a site that hosts anyone's content the
// first part of the path too, as in "github.com/ann". Empty if the host is malformed.
std::string site_of(std::string_view url);

// Whether a host's last label is a real top-level domain, or one that is reserved for special use.
bool is_top_level_domain(std::string_view label);

bool is_loopback(std::string_view host);
// A site that everyone knows, where only its owner or its editors publish.
bool is_reference_site(std::string_view url);
// A site that everyone knows, where anyone can publish.
bool is_hosting_site(std::string_view url);
// Whether a name such as "setup.py" is far more often a file than a host.
bool is_file_ending(std::string_view label);

}  // namespace seamline::language
