package cuspid.iotn.aesthetic;

import cuspid.data.AestheticGrade;
import cuspid.data.Overjet;
import cuspid.data.Photo;
import org.jspecify.annotations.Nullable;

/**
 * A graded photograph, downscaled for caching.
 *
 * @param hash the hash of the original photograph, which identifies it in a model card
 */
public record GradedPhoto(
    Photo photo, String hash, AestheticGrade grade, @Nullable Overjet overjet) {}
