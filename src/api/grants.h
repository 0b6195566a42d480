#pragma once

#include "access/grants.h"
#include "api/schema.h"

namespace seamline::api {

json::Object grant_json(const access::Grant& grant, const language::SecretScanner& secrets);
Schema grant_schema();

}  // namespace seamline::api
