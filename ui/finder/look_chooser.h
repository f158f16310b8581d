#pragma once

#include "engine/finder/finder_settings.h"

#include <QWidget>

#include <filesystem>
#include <functional>
#include <map>

class QComboBox;
class QPushButton;
class QSpinBox;

namespace weedscope::ui {

/// Whole photos, tiles, or one of the finder's presets, each with its settings.
class LookChooser : public QWidget {
    Q_OBJECT

public:
    LookChooser();

    /// As in RunChoice.
    [[nodiscard]] int tileSide() const;
    [[nodiscard]] std::string finder() const;
    void choose(int tileSide, const std::string& finder);
    /// Even while tiles are not chosen.
    [[nodiscard]] int lastTileSide() const;

    /// The photo over which the finder is tuned at first; it may be empty.
    std::function<std::filesystem::path()> sample = [] { return std::filesystem::path(); };

private:
    [[nodiscard]] std::string preset() const;
    void showChoice();
    void tune();

    QComboBox* m_ways;
    QSpinBox* m_tileSide;
    QPushButton* m_tune;
    /// By preset.
    std::map<std::string, FinderSettings> m_settings;
};

} // namespace weedscope::ui
