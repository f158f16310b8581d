#pragma once

#include "ui/session/workspace.h"

namespace weedscope::ui {

/// Asks what a wall meter showed during these measurements, and stores it.
void askForWatts(Session& session, const Measurements& measurements, QWidget* parent);

/// Asks for a wall meter's log and about its clock, and imports it for these measurements.
void askForWallLog(Bencher& bencher, const Measurements& measurements, const QString& folder, QWidget* parent);

} // namespace weedscope::ui
