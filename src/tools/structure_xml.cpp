#include <pugixml.hpp>

#include "base/text.h"
#include "tools/structure.h"

namespace seamline::tools {
namespace {

bool is_element(const pugi::xml_node& node) {
  return node.type() == pugi::node_element;
}

// Returns false for markup: a page has no fields.
bool walk(const pugi::xml_node& element, LeafBuilder& builder) {
  const std::string name = text::lower(element.name());
  if (name == "html" || name == "div" || name == "p" || name == "a") return false;
  builder.key(element.name());
  const bool has_members = !element.find_child(is_element).empty();
  if (!builder.open(has_members && builder.depth() > 0)) return false;
  for (const pugi::xml_node child : element.children()) {
    if (!is_element(child)) {
      if (has_members) return false;
      builder.value(child.value());
    } else if (!walk(child, builder)) {
      return false;
    }
  }
  for (const pugi::xml_attribute attribute : element.attributes()) {
    builder.key(attribute.name());
    builder.value(attribute.value());
  }
  builder.close();
  return true;
}

}  // namespace

std::optional<Leaves> parse_xml(std::string_view text) {
  pugi::xml_document document;
  if (!text.starts_with('<') || !text.ends_with('>') ||
      !document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_fragment,
                            pugi::encoding_utf8)) {
    return std::nullopt;
  }
  LeafBuilder builder;
  for (const pugi::xml_node root : document.children()) {
    if (!is_element(root) || !walk(root, builder)) return std::nullopt;
  }
  return builder.take();
}

}  // namespace seamline::tools
