#pragma once

#include "engine/finder/finder_settings.h"
#include "engine/imaging/photo.h"

#include <QDialog>

#include <memory>

class QDialogButtonBox;

namespace weedscope::ui {

class FinderForm;
class MaskView;

/// Tunes the finder over a picture, showing its mask and boxes.
class FinderDialog : public QDialog {
    Q_OBJECT

public:
    explicit FinderDialog(const FinderSettings& settings, QWidget* parent = nullptr);

    [[nodiscard]] FinderSettings settings() const;
    /// All of a photo or frame of size `full`, at the scale at which it is searched. Call it for as many frames as you
    /// like: only the one that is painted costs anything.
    void setPicture(std::shared_ptr<const Image> picture, Size full);
    /// Instead: shows this photo, if there is one, and offers to open others.
    void usePhotos(const std::filesystem::path& first);

Q_SIGNALS:
    /// At each change, and with the first settings again when the dialog is cancelled.
    void settingsChanged(const weedscope::FinderSettings& settings);

private:
    FinderForm* m_form;
    MaskView* m_view;
    QDialogButtonBox* m_buttons;
};

} // namespace weedscope::ui
