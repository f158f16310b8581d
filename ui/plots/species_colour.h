#pragma once

#include <QColor>

namespace weedscope::ui {

/// Of the species at this place in a project's list, or among a model's classes.
QColor speciesColour(std::size_t position, bool isWeed);

} // namespace weedscope::ui
