#pragma once

#include "engine/core/error.h"
#include "engine/core/files.h"

#include <dlfcn.h>

namespace weedscope {

/// Loads for good one of our modules, which keep heavy libraries out of every start, and calls its entry point.
/// Throws an Error that begins with `purpose`.
template <class Interface>
const Interface* loadModule(const std::string& name, const char* entryPoint, const std::string& purpose)
{
    const std::filesystem::path file = programFolder().parent_path() / "lib/weedscope" / (name + ".so");
    void* module = ::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module != nullptr ? ::dlsym(module, entryPoint) : nullptr;
    if (entry == nullptr)
        throw Error(purpose + " cannot be loaded: " + ::dlerror());
    return reinterpret_cast<const Interface* (*)()>(entry)();
}

} // namespace weedscope
