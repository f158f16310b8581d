#include "ui/plots/species_colour.h"

#include <array>

namespace weedscope::ui {

QColor speciesColour(std::size_t position, bool isWeed)
{
    // Paul Tol's "muted" and "light" schemes, which stay distinct under colour blindness. Greys are for what is no
    // weed.
    constexpr std::array<QRgb, 17> scheme = {0xCC6677, 0x332288, 0xDDCC77, 0x117733, 0x88CCEE, 0x882255,
                                             0x44AA99, 0x999933, 0xAA4499, 0xEE8866, 0x77AADD, 0xFFAABB,
                                             0xBBCC33, 0x99DDFF, 0x44BB99, 0xEEDD88, 0xAAAA00};
    constexpr std::array<QRgb, 4> greys = {0xAAAAAA, 0x707070, 0xD4D4D4, 0x484848};
    if (!isWeed)
        return greys[position % greys.size()];
    return QColor(scheme[position % scheme.size()]).darker(100 + 35 * static_cast<int>(position / scheme.size() % 4));
}

} // namespace weedscope::ui
