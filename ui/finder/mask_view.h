#pragma once

#include "engine/finder/finder_settings.h"
#include "engine/imaging/photo.h"

#include <QWidget>

#include <memory>

namespace weedscope::ui {

/// A picture with what the finder makes of it, worked out as it is painted.
class MaskView : public QWidget {
    Q_OBJECT

public:
    enum class Showing : std::uint8_t { Both, Mask, Picture };

    MaskView();

    void setPicture(std::shared_ptr<const Image> picture, Size full);
    void setSettings(const FinderSettings& settings);
    void setShowing(Showing showing);
    /// In place of a picture.
    void setNote(const QString& note);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const Image> m_picture;
    Size m_full;
    FinderSettings m_settings;
    Showing m_showing = Showing::Both;
    QString m_note;
};

} // namespace weedscope::ui
