package cuspid.synthesis;

import cuspid.nn.Tensor;
import java.util.random.RandomGenerator;

/**
 * Applies a random scanner's streaks, noise, blur, bias field and grey-value response, in image
 * space. There is no projection or reconstruction.
 */
record ScannerModel(CoarseGrid grid, RandomParameters parameters, NoiseGenerator noise) {
  private static final int STREAK_HARMONIC_COUNT = 8;

  /** Convolves each axial slice of a with a kernel b of twice its size, whose origin is first. */
  private static final String CONVOLVE_SLICES =
      """
      size = torch.size(b)
      spectrum = torch.fft_rfft2(a, size) * torch.fft_rfft2(b)
      result = torch.fft_irfft2(spectrum, size)
      torch.narrow(torch.narrow(result, 1, 0, torch.size(a, 1)), 2, 0, torch.size(a, 2))\
      """;

  /** Converts tissue densities to grey values. {@code densities} is overwritten. */
  Tensor acquireImage(Tensor densities, Tensor streakSource, double airLevel) {
    double psfSigma = 0.12 + 0.48 * Math.pow(parameters.drawNumber(0, 1), 2);
    double sigma = psfSigma / grid.patch().spacing();
    var blur = new GaussianBlur(sigma, sigma * parameters.drawNumber(0.85, 1.35));
    // The noise passes through the point spread function, as a reconstruction's does.
    double noiseSd = Math.pow(parameters.drawNumber(0.08, 0.4), 2) * (1.1 - psfSigma);
    addNoise(densities, noiseSd / blur.computeNoiseGain());
    Tensor image = blur.apply(densities);
    if (parameters.drawEvent(0.5)) {
      addNoise(image, noiseSd * parameters.drawNumber(0, 0.6));
    }
    if (parameters.drawEvent(0.35)) {
      image = sharpen(image, parameters.drawNumber(0.4, 0.9), parameters.drawNumber(0, 1.2));
    }
    Tensor offset =
        computeStreaks(streakSource)
            .plus(noise.createCoarseNoise(20).times(parameters.drawScalar(0, 0.06)));
    applyBiasField(image, 30, 0.08, airLevel, offset);
    return parameters.typical() ? image : applyResponse(image, 0.8, 1.25);
  }

  /** Makes a real image look as if another scanner had acquired it. */
  Tensor perturbImage(Tensor realImage, double airLevel) {
    Tensor image =
        sharpen(realImage, parameters.drawNumber(0.3, 0.8), parameters.drawNumber(-0.9, 1));
    Tensor correlatedNoise =
        grid.patch()
            .blur(
                noise.createWhiteNoise(grid.patch().getShape()), parameters.drawNumber(0.08, 0.35));
    Tensor scale =
        parameters.drawScalar(0, 0.3).squared().divide(Tensor.call("std", correlatedNoise));
    Tensor.call("addcmul_", image, correlatedNoise, scale);
    applyBiasField(image, 20, 0.1, airLevel, RandomParameters.toScalar(0));
    image = applyResponse(image, 0.7, 1.4);
    return Tensor.where(image.gt(0), image, image.times(parameters.drawScalar(0.7, 1.3)));
  }

  private void addNoise(Tensor image, double standardDeviation) {
    Tensor scale = RandomParameters.toScalar(standardDeviation);
    grid.forEachSlab(slab -> {
      Tensor view = slab.crop(image);
      Tensor.call("addcmul_", view, noise.createWhiteNoise(view.shape()), scale);
    });
  }

  /** Unsharp masking; a negative {@code amount} smooths. */
  private Tensor sharpen(Tensor image, double sigma, double amount) {
    return Tensor.call(
        "lerp", image, grid.patch().blur(image, sigma), RandomParameters.toScalar(-amount));
  }

  /** Multiplies the contrast against air by a smooth field and adds {@code offset}, in place. */
  private void applyBiasField(
      Tensor image, double wavelength, double maxAmplitude, double airLevel, Tensor offset) {
    Tensor bias = noise.createCoarseNoise(wavelength).times(parameters.drawScalar(0, maxAmplitude));
    Tensor shift = offset.minus(bias.times(RandomParameters.toScalar(airLevel)));
    Tensor gain = bias.plus(1);
    grid.forEachSlab(slab ->
        Tensor.runScript(
            "torch.add_(torch.mul_(a, b), c)",
            slab.crop(image),
            slab.upsample(gain),
            slab.upsample(shift)));
  }

  /** Applies a gamma curve above soft tissue, after sometimes clipping the densest tissues. */
  private Tensor applyResponse(Tensor image, double minGamma, double maxGamma) {
    Tensor clipped = parameters.drawEvent(0.3) ? image.min(parameters.drawScalar(0.8, 1.8)) : image;
    Tensor curved = Tensor.call("pow", clipped.abs(), parameters.drawScalar(minGamma, maxGamma));
    return Tensor.where(clipped.gt(0), curved, clipped);
  }

  /** Convolves each axial slice with a random star-shaped kernel. */
  private Tensor computeStreaks(Tensor source) {
    PatchGrid cells = grid.cells();
    Tensor y = createKernelAxis(cells.height()).unsqueeze(1);
    Tensor x = createKernelAxis(cells.width());
    Tensor radius = Tensor.call("hypot", y, x);
    Tensor angle = Tensor.call("atan2", y, x);
    Tensor kernel = radius.divide(-4).exp().times(parameters.drawScalar(-0.6, 0.4));
    RandomGenerator random = parameters.random();
    for (int harmonic = 0; harmonic < STREAK_HARMONIC_COUNT; harmonic++) {
      // Even orders make each streak symmetric about its source.
      Tensor phase = RandomParameters.toScalar(random.nextDouble(2 * Math.PI));
      kernel = kernel.plus(angle.times(2 * random.nextInt(1, 22)).plus(phase).cos().divide(2));
    }
    Tensor cellArea = RandomParameters.toScalar(cells.spacing() * cells.spacing());
    return Tensor.runScript(CONVOLVE_SLICES, source, kernel.times(cellArea).divide(radius.plus(2)))
        .clamp(-1.2, 1.2);
  }

  /** Returns offsets in FFT order, padded to a length with small prime factors. */
  private Tensor createKernelAxis(int cellCount) {
    float[] offsets = new float[32 * Math.ceilDiv(cellCount, 16)];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] =
          (float) ((i < offsets.length / 2 ? i : i - offsets.length) * grid.cells().spacing());
    }
    return Tensor.of(offsets, offsets.length);
  }
}
