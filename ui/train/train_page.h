#pragma once

#include <QWidget>

class QSettings;

namespace weedscope::ui {

class ModelList;
class Session;

/// Teaches a model the user's own weeds, and lists the models.
class TrainPage : public QWidget {
    Q_OBJECT

public:
    TrainPage(Session& session, ModelList& models, QSettings& settings);

Q_SIGNALS:
    void useWanted(const QString& model);
};

} // namespace weedscope::ui
