#pragma once

#include "engine/finder/finder_settings.h"
#include "engine/imaging/photo.h"

#include <QPointer>
#include <QWidget>

#include <filesystem>
#include <functional>
#include <map>

class QComboBox;
class QPushButton;
class QSpinBox;

namespace weedscope::ui {

class FinderDialog;

/// Whole photos, tiles, or one of the finder's presets, each with its settings.
class LookChooser : public QWidget {
    Q_OBJECT

public:
    /// Over frames, the finder is tuned while the rest of the window goes on.
    enum class Subject : std::uint8_t { Photos, Frames };

    explicit LookChooser(Subject subject = Subject::Photos);

    /// As in RunChoice.
    [[nodiscard]] int tileSide() const;
    [[nodiscard]] std::string finder() const;
    void choose(int tileSide, const std::string& finder);
    /// Even while tiles are not chosen.
    [[nodiscard]] int lastTileSide() const;

    /// The photo over which the finder is tuned at first; it may be empty.
    std::function<std::filesystem::path()> sample = [] { return std::filesystem::path(); };
    /// For Subject::Frames, the picture to tune over; as FinderDialog::setPicture.
    void setFrame(std::shared_ptr<const Image> picture, Size full);

Q_SIGNALS:
    /// Another way, or another size of tile.
    void chosen();
    void tuned();

private:
    [[nodiscard]] std::string preset() const;
    void showChoice();
    void tune();

    Subject m_subject;
    QComboBox* m_ways;
    QSpinBox* m_tileSide;
    QPushButton* m_tune;
    /// By preset.
    std::map<std::string, FinderSettings> m_settings;
    QPointer<FinderDialog> m_dialog;
    std::shared_ptr<const Image> m_frame;
    Size m_frameSize;
};

} // namespace weedscope::ui
