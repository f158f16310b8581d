#pragma once

#include "ui/plots/drawing.h"
#include "ui/session/watch_news.h"

namespace weedscope::ui {

QColor colourOfClass(const std::vector<std::string>& classes, int label);

/// Draws a frame's boxes, with their names and confidence, over its picture at `place`. What is unsure is dashed, and
/// tiles that hold no weed are left clear.
void drawSightings(QPainter& painter, const QRectF& place, const WatchedFrame& frame,
                   const std::vector<std::string>& classes);

} // namespace weedscope::ui
