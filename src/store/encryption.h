#pragma once

#include <cstddef>

#include "store/store.h"

// Changes to how a store is encrypted. Each works in small writes beside running servers, and can
// be run again after it was interrupted. Anchors cover the plain bytes, so none changes.
namespace seamline::store {

// Encrypts all that is written from now on, and then all that is stored. Returns how many values
// it encrypted. Their plain copies stay in free space until the database is purged.
std::size_t encrypt_everything(Store& store);

// Wraps every user's key with the keyring's key in use. From then on, a key file that lacks that
// key is refused.
void adopt_key_in_use(Store& store);

// Gives every user a new key, encrypts their rows with it, and destroys the old one. Returns how
// many values it encrypted.
std::size_t renew_user_keys(Store& store);

}  // namespace seamline::store
