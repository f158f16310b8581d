#pragma once

#include "ui/session/watch_news.h"

#include <QWidget>

class QComboBox;
class QSettings;
class QSpinBox;

namespace weedscope::ui {

class LookChooser;

/// How the feeds are looked at, and how files are played.
class LookBar : public QWidget {
    Q_OBJECT

public:
    explicit LookBar(QSettings& settings);

    void applyTo(WatchRequest& request) const;
    /// To tune the finder over.
    void setFrame(const WatchedFrame& frame);
    void setHasFiles(bool hasFiles);

Q_SIGNALS:
    /// The watch must start again.
    void changed();
    /// Only the finder's settings differ.
    void tuned();

private:
    void remember();

    QSettings& m_settings;
    LookChooser* m_look;
    QSpinBox* m_threshold;
    QComboBox* m_files;
    QSpinBox* m_every;
};

} // namespace weedscope::ui
