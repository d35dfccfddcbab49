"""For an environment's Python (3.6+): a model with a Conv2D and an LSTM trains, logs, saves and loads."""

import numpy as np
import tensorflow as tf

keras = tf.keras
images = np.random.rand(8, 8, 8, 1).astype("float32")
labels = np.random.rand(8, 1).astype("float32")
inputs = keras.layers.Input((8, 8, 1))
sequence = keras.layers.Reshape((6, 24))(keras.layers.Conv2D(4, 3)(inputs))
model = keras.models.Model(inputs, keras.layers.Dense(1)(keras.layers.LSTM(4)(sequence)))
model.compile(optimizer="adam", loss=keras.losses.MeanSquaredError())
model.fit(images, labels, epochs=2, verbose=0, callbacks=[keras.callbacks.TensorBoard("logs", profile_batch=0)])
model.save("model.h5")
loaded = keras.models.load_model("model.h5", compile=False)
np.testing.assert_allclose(loaded.predict(images), model.predict(images), rtol=1e-5, atol=1e-6)
