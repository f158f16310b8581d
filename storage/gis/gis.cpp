#include "storage/gis/gis.h"

#include "engine/core/module.h"

namespace weedscope {

const Gis& gis()
{
    static const auto* const loaded = loadModule<Gis>("weedscope_gis", "weedscopeGis", "the map formats");
    return *loaded;
}

} // namespace weedscope
